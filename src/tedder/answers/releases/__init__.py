"""Questions about versions, answered from changelogs and release notes."""
