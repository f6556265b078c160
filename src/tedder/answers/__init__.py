"""The answerers. Each is a function from a Message and a Context to Candidates."""
