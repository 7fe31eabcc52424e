"""A fault behind several options, each of which opens the code that tests the next."""

PROGRAM = """
    import argparse
    def main():
        parser = argparse.ArgumentParser()
        for number in range(50):
            parser.add_argument(f"--flag{number}", action="store_true")
        args = parser.parse_args()
        if args.flag7:
            print(1)
            if args.flag31:
                print(2)
                if args.flag5:
                    print(3)
                    if args.flag42:
                        print(4)
                        if args.flag11:
                            raise LookupError
"""


def test_options_that_open_new_code_are_built_on(explore):
    [failure] = explore(PROGRAM, runs=600)["failures"]
    assert failure["exception"] == "LookupError"
