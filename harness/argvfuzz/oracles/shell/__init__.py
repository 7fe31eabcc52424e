"""What holds of `toolgrammar.read`, by itself and beside real bash."""
