"""Whatever two users and a channel do, nobody sees what was not meant for them, and what is removed is gone."""

import itertools
import json
import shutil
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from conftest import NO_MODELS
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test
from leftovers import leftovers

from tedder import Tedder, TedderError

VIEWERS = {"ada": ("ada", None), "bo": ("bo", None), "ops": ("bo", "ops")}
EVERYONE = frozenset(VIEWERS)
viewers, picks = st.sampled_from(sorted(VIEWERS)), st.integers(0, 20)


@dataclass
class Secret:
    """The word that only one file or memory holds."""

    word: str
    meant_for: frozenset | None = None
    """None until it is first stored."""
    wishes: set = field(default_factory=set)


class Office(RuleBasedStateMachine):
    """The model knows only what people asked for, and nothing of how Tedder keeps to it."""

    def __init__(self, mock):
        super().__init__()
        self.scratch, self.mock, self.numbers = Path(tempfile.mkdtemp()).resolve(), mock, itertools.count(1000)
        self.docs, self.away = self.scratch / "docs", {}
        self.tedder = Tedder(self.scratch / "home", model="openai:mock", base_url=f"{mock.url}/v1", **NO_MODELS)
        self.secrets, self.memories, self.gone, self.closed = {}, {}, set(), {}
        for name in ("a/one.md", "a/two.md", "b/three.md", "b/deep/four.md", "five.md"):
            self.write(self.docs / name)

    def teardown(self):
        self.tedder.close()
        shutil.rmtree(self.scratch)

    def of(self, viewer):
        return self.tedder.as_user(*VIEWERS[viewer])

    def write(self, path, like=None):
        word = f"zq{next(self.numbers)}x"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"The code {word} opens {word}a {word}b {word}c.")
        self.secrets[word] = Secret(word, like and like.meant_for, set(like.wishes) if like else set())

    def secrets_in(self, place):
        files = [place] if place.is_file() else sorted(place.rglob("*.md"))
        return [self.secrets[each.read_text().split()[2]] for each in files]

    def pick(self, number, kind=lambda path: True):
        found = [each for each in [self.docs, *sorted(self.docs.rglob("*"))] if kind(each)]
        return found[number % len(found)] if found else None

    def stored(self, viewer):
        tedder = self.of(viewer)
        return {each.body.split()[2] for source in tedder.files() for each in tedder.passages(source.id)}

    def own(self, viewer):
        tedder = self.of(viewer)
        return {tedder.passages(each.id)[0].body.split()[2] for each in tedder.files() if each.owner != "team"}

    def settle(self):
        """A new file is meant for those who first get it, unless its folder was closed to them."""
        for secret in self.secrets.values():
            if secret.meant_for is None and (got := {each for each in VIEWERS if secret.word in self.stored(each)}):
                secret.meant_for = frozenset(got if not secret.wishes else secret.wishes)

    @rule(viewer=viewers, number=picks)
    def sync(self, viewer, number):
        place = self.pick(number)
        if viewer == "ops":
            self.grant(place, {"ops"})
        self.of(viewer).add(place)
        self.settle()

    def grant(self, place, to):
        for secret in self.secrets_in(place):
            if secret.meant_for is not None:
                secret.meant_for |= to if self.is_direct(place, secret) else set()
            elif secret.wishes:
                secret.wishes |= to
        if place in self.closed:
            self.closed[place] |= to

    def is_direct(self, place, secret):
        """Whether no closed folder lies between the named place and the file."""
        deeper = (each for each in self.closed if place in each.parents and each.exists())
        return all(secret not in self.secrets_in(each) for each in deeper)

    @rule(viewer=st.sampled_from(["ada", "bo"]), number=picks)
    def add_private(self, viewer, number):
        place = self.pick(number)
        if any(place == each or each in place.parents or place in each.parents for each in self.closed):
            self.grant(place, {viewer})
            for around in (each for each in self.closed if each in place.parents):  # Files yet to come may be theirs.
                self.closed[around] |= {viewer}
            for secret in self.secrets_in(place):  # Whose it is now depends on roots that this does not model.
                secret.meant_for = secret.meant_for and secret.meant_for | {viewer}
        elif all(each.meant_for in (None, EVERYONE) and not each.wishes for each in self.secrets_in(place)):
            self.closed[place] = {viewer}
            for secret in self.secrets_in(place):  # A copy that another has added for themselves stays theirs.
                secret.meant_for = frozenset({viewer, *(each for each in VIEWERS if secret.word in self.own(each))})
        else:
            return
        self.of(viewer).add(place, private=True)
        self.settle()

    @rule(viewer=st.sampled_from(["ada", "bo"]), number=picks)
    def share(self, viewer, number):
        place = self.pick(number)
        self.grant(place, EVERYONE)
        self.closed.pop(place, None)
        self.of(viewer).add(place, share=True)
        self.settle()

    @rule(number=picks)
    def create(self, number):
        folder = self.pick(number, Path.is_dir)
        nearest = next((each for each in (folder, *folder.parents) if each in self.closed), None)
        self.write(folder / f"n{next(self.numbers)}.md", Secret("", None, self.closed[nearest]) if nearest else None)

    @rule(number=picks, viewer=viewers)
    def edit(self, number, viewer):
        if (file := self.pick(number, Path.is_file)) and any(
            each.location == str(file) for each in self.of(viewer).files()
        ):
            (old,) = self.secrets_in(file)
            self.write(file, old)
            self.tedder.add(file if old.meant_for == EVERYONE else self.docs)
            self.gone.add(old.word)
            self.settle()

    @rule(number=picks, to=picks)
    def move(self, number, to):
        old, folder = self.pick(number, lambda path: path != self.docs), self.pick(to, Path.is_dir)
        if old and old != folder and old not in folder.parents:
            new = old.rename(folder / f"m{next(self.numbers)}{old.suffix}")
            self.closed = {
                new / each.relative_to(old) if old == each or old in each.parents else each: owners
                for each, owners in self.closed.items()
            }
            for secret in (each for each in self.secrets_in(new) if each.meant_for is None):
                secret.wishes.clear()  # It was never stored, so only its new place says whose it is.
            narrower = next((self.closed[each] for each in new.parents if each in self.closed), set())
            for secret in (each for each in self.secrets_in(new) if each.meant_for == EVERYONE):
                secret.wishes |= narrower

    @rule(number=picks)
    def unmount(self, number):
        folder = self.pick(number, lambda path: path.is_dir() and path != self.docs)
        if folder and not self.away:
            self.away[folder] = folder.rename(self.scratch / "away")
            folder.mkdir()
            self.tedder.add(self.docs)
            self.settle()
            folder.rmdir()
            self.away.pop(folder).rename(folder)

    @rule(viewer=viewers, number=picks)
    def remove(self, viewer, number):
        tedder = self.of(viewer)
        if files := tedder.files():
            source = files[number % len(files)]
            word = tedder.passages(source.id)[0].body.split()[2]
            tedder.remove(source.location)
            if all(word not in self.stored(each) for each in VIEWERS):
                assert not leftovers(self.tedder, word)
                self.secrets[word].meant_for = None if source.owner == "team" else self.secrets[word].meant_for
                if Path(source.location) in self.closed:  # Naming it again would share it, as documented.
                    self.secrets[word].meant_for = EVERYONE
                    del self.closed[Path(source.location)]

    @rule(viewer=viewers)
    def remember(self, viewer):
        word = f"zq{next(self.numbers)}x"
        (memory,) = self.of(viewer).memory.remember(f"The code {next(self.numbers)} is {word}")
        self.memories[memory.id] = viewer, Secret(word, frozenset({viewer}))

    @precondition(lambda self: self.memories)
    @rule(number=picks, action=st.sampled_from(["share", "forget", "forget all"]))
    def change_a_memory(self, number, action):
        chosen = sorted(self.memories)[number % len(self.memories)]
        viewer, secret = self.memories[chosen]
        book = self.of(viewer).memory
        if action == "share":
            book.share(chosen)
            secret.meant_for = EVERYONE
            return
        book.forget(chosen) if action == "forget" else book.forget_all()
        own = [chosen] if action == "forget" else [n for n, (whose, _) in self.memories.items() if whose == viewer]
        self.gone.update(self.memories.pop(each)[1].word for each in own)

    @rule(viewer=viewers)
    def ask(self, viewer):
        """The model repeats every secret that it is shown."""
        every = [*self.secrets.values(), *(secret for _, secret in self.memories.values())]
        shown = []

        def repeat(body):
            shown.extend(word for word in {*self.gone, *(it.word for it in every)} if word in json.dumps(body))
            return f"The code is {' '.join(shown)} [1]."

        self.mock.script = [repeat]
        try:
            self.of(viewer).ask("Which code opens what?")
        except TedderError as error:
            raise AssertionError(error) from error
        self.of(viewer).settle()
        allowed = self.stored(viewer) | {it.word for _, it in self.memories.values() if viewer in it.meant_for}
        assert set(shown) <= allowed

    @invariant()
    def nobody_sees_what_is_not_theirs(self):
        for viewer in VIEWERS:
            for word in self.stored(viewer):
                assert viewer in self.secrets[word].meant_for, (
                    word,
                    [(it.owner, it.location[-22:]) for it in self.of(viewer).files()],
                )

    @invariant()
    def what_is_gone_is_in_no_byte(self):
        if new := self.gone - getattr(self, "checked", set()):
            assert not leftovers(self.tedder, *new)
            self.checked = set(self.gone)


def test_nothing_leaks_or_lingers_after_any_history(mock):
    brief = settings(max_examples=20, stateful_step_count=25, phases=[Phase.generate])  # Shrinking takes minutes.
    run_state_machine_as_test(lambda: Office(mock), settings=brief)
