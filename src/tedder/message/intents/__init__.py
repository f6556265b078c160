"""What a message is for, by two small fitted models. ``training/fit_intents.py`` writes their weights."""
