"""The files that users write and ask for, and the errors that point into them."""
