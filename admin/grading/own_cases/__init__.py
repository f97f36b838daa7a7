"""The test cases that students write, for the `test-suite` check and for a fest."""
