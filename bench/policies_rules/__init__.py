"""Approval rules for the policy benchmark: sound ones, and those with one planted gap."""
