def names_them_all(answer: str, expected: list[str]) -> bool:
    return all(name in answer for name in expected)
