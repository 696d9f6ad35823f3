"""What both front ends do: learn, babble, forget, train and study."""
