"""Which tool a message asks for, and with what, decided with no language model."""
