"""The calls to a language model for one message: its prompts, tools and checks."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from tedder.answers.candidate import Candidate, Standing
from tedder.answers.context import Context
from tedder.answers.counts import given, own_reading
from tedder.answers.model import prompts
from tedder.answers.model.composition import all_of, compose, with_deeds
from tedder.answers.model.dialogue import SLACK, CallsWanted, Dialogue
from tedder.answers.model.evidence import NO_ROOM, Evidence, Item
from tedder.answers.model.prompt_context import in_character, manifest_of, written
from tedder.answers.model.prompt_room import room_in, spare_in
from tedder.answers.model.retrieval import Gatherer
from tedder.answers.model.rewrite import Course, standing_alone, steer
from tedder.answers.model.second_reading import is_plain, read_twice, wants_second
from tedder.answers.model.small_model import answer_briefly
from tedder.answers.model.toolbox import ScanWanted, Toolbox
from tedder.answers.model.translation import translated
from tedder.answers.model.verification import Checker, Draft
from tedder.answers.replies import not_found
from tedder.answers.scan.cues import may_need_scan, needs_scan
from tedder.answers.scan.scanner import Scan
from tedder.answers.tables.reply import counting_step
from tedder.core.answer import Answer
from tedder.core.errors import ModelError, OverBudgetError, PromptTooLongError, UsageError
from tedder.core.limits import Amount
from tedder.memory.blocks import Blocks
from tedder.message.claims.claim import Utterance
from tedder.message.follow_ups.pronouns import has_pronoun
from tedder.message.message import Message, parse
from tedder.models.language_model import language_model
from tedder.models.remote.chat import Message as ChatMessage
from tedder.models.remote.chat import Prompt, Reply, ToolSpec
from tedder.models.remote.client import Call
from tedder.models.remote.model import Quirks
from tedder.models.room import Room
from tedder.models.tokens import likely_tokens
from tedder.text.language import ENGLISH, detect_language
from tedder.tools.caller import Caller
from tedder.tools.dispatch import answer_by
from tedder.tools.router.route import Route

SMALLER_TRIES = 2
LEAST_BESIDE_TOOLS = Room(tokens=1000, bytes=8000)
"""With less left for evidence, the tools' descriptions are not worth their room."""
LEAST_FOR_PERSONA = 3000
CONTEXT_SHARE = 0.25
"""The most of a small room that memories and messages may take from the evidence."""
FIRST_SHARE = 0.6
"""Of the room, where tools may need the rest."""
CUT = "The server cut the prompt without saying so. Raise its context, or set context_tokens to its size."


class Session:
    """Its methods give None where the model has no answer, so that the other answerers get their turn."""

    def __init__(self, message: Message, context: Context) -> None:
        request, services = context.request, context.services
        services.quirks = services.quirks or Quirks()
        self._message, self._context = message, context
        self._request, self._conversation = request, context.conversation
        self._model = language_model(request.settings, services.progress, services.quirks)
        self._call = Call(request.budget, context.trace, "answer")
        self._caller, self._registry = Caller(context), services.registry
        self._course, self._told = Course(message.question), ""
        self._gatherer = Gatherer(context.snapshot, context.search)
        self._computed: Answer | None = None
        self._own: Candidate | None = None
        """Tedder's own reading, which the model is not shown."""
        self._queries: list[Item] = []
        self._deeds: list[Answer] = []
        """What the registered tools have given."""
        self._notes: list[str] = []

    async def answer(self) -> Answer | None:
        context, answer = self._context, None
        self._model.client.require_price(self._call.budget)
        try:
            async with self._model.connected():
                answer = await self._answer()
        except ScanWanted:
            async with self._model.connected():
                answer = await self._scan()
        except CallsWanted as wanted:
            # The exchange is remembered when the results have come, and it is answered.
            self._request.api_call.calls = wanted.calls
            self._conversation.is_attended, self._conversation.said = False, Utterance("other")
            answer = Answer("", tool=wanted.calls[0].name)
        except OverBudgetError as error:
            answer, context.is_over_budget = self._best_so_far(), True
            self._notes.append(str(error))
        context.notes += self._notes
        context.shown = [item.hit for item in self._gatherer.evidence.items if item.hit]
        if answer and self._course.question != self._message.asked:
            answer.understood = self._course.question
        return answer

    async def _scan(self) -> Answer:
        context, services = self._context, self._context.services
        scope, approve = context.conversation.scope, self._request.approve
        scan = Scan(context.snapshot, services.verdicts, scope, self._model, self._call, services.progress, approve)
        return await scan.run(self._course.question)

    async def converse(self, own: Answer) -> Answer:
        """Put ``own``, the reply to small talk or to a statement, in the persona's words."""
        if self._model.is_small:  # It would take seconds, and lose what was noted.
            return own
        try:
            return await self._talk(may_act=self._conversation.said.intent == "statement") or own
        except OverBudgetError as error:
            return replace(all_of(self._deeds) or own, status="over_budget", notes=[*own.notes, str(error)])

    async def act(self, guess: Route) -> Answer | None:
        """Meet a request that the router is unsure of. Its guess serves if the model can call no tools."""
        async with self._model.connected():
            takes_tools = self._model.takes_tools and self._model.settings.tool_rounds
        return await self.answer() if takes_tools else answer_by(guess, self._registry, self._caller)

    async def _talk(self, may_act: bool) -> Answer | None:
        model, request = self._model, self._request
        model.client.require_price(self._call.budget)
        async with model.connected():
            self._toolbox = Toolbox(self._gatherer, None, self._caller, self._registry, self._deeds)
            prompt = self._opening(prompts.CONVERSING)
            prompt.tools = self._tools(prompt, self._toolbox.offer_actions) if may_act else []
            context = written(self._blocks(prompt, None), self._gatherer.evidence)
            prompt.messages[-1] = ChatMessage("user", context + self._message.asked)
            checker = self._checker()
            on_text = Draft(checker, request.on_text).update if request.on_text else None
            checked = checker.check((await Dialogue(model, self._toolbox, self._call, on_text).run(prompt)).text)
        if checked.is_not_found or not any(map(str.isalnum, checked.text)):
            return all_of(self._deeds)
        tool = self._deeds[-1].tool if self._deeds else "memory" if may_act else None
        return Answer(checked.text, tool=tool, citations=checked.citations)

    async def _answer(self) -> Answer | None:
        request, context = self._request, self._context
        if self._needs_steering():
            is_small, asked = self._model.is_small, (self._message, self._model, self._call)
            self._course = Course(await standing_alone(*asked)) if is_small else await steer(*asked)
            self._call.trace.note("course", **self._course._asdict())
        if request.scan:
            raise ScanWanted
        message = self._rewritten()
        own = self._own = own_reading(message, context)
        is_exact = own and own.standing == Standing.FINAL and own.answer.exact
        if not is_exact and request.scan is None and needs_scan(message.question, context.snapshot, self._may_query):
            raise ScanWanted
        if own and is_plain(own):
            self._computed = given(own)
        elif not (request.has_functions or context.guess) and wants_second(own, context):
            self._computed = await read_twice(own, message, context, self._model, self._call)
        self._counting = counting_step(self._call.trace)
        return await (self._answer_briefly(message) if self._model.is_small else self._answer_at_length())

    def _needs_steering(self) -> bool:
        settings = self._model.settings
        if self._model.is_small:  # Where the rules follow the conversation, it would add little but time.
            message = self._message
            is_loose = message.question == message.asked and has_pronoun(message.asked) and message.points_back
            return bool(message.history) and (is_loose or detect_language(message.asked, ENGLISH) != ENGLISH)
        is_steered = settings.instructions and not self._gatherer.fits_whole(Room(settings.evidence_tokens, math.inf))
        return bool(self._message.history or (is_steered and not self._request.scan))

    async def _answer_at_length(self) -> Answer | None:
        model, api_call = self._model, self._request.api_call
        if self._computed and not (model.settings.instructions or api_call.functions or api_call.results):
            return self._computed
        for _ in range(SMALLER_TRIES):
            prompt = self._prompt()
            try:
                return await self._write(prompt, may_shrink=self._can_shrink)
            except PromptTooLongError as error:
                if not self._can_shrink:
                    raise
                model.shrink_context(prompt)
                self._call.trace.note("shrink", context_tokens=model.context)
                self._notes[:] = [f"{error} Less evidence was sent instead."]
        return await self._write(self._prompt(), may_shrink=False)

    async def _answer_briefly(self, message: Message) -> Answer | None:
        """One that finds nothing is asked again: in English if the files are, or rewritten if it is a follow-up."""
        if self._computed or (self._own and self._own.standing >= Standing.COUNTED):
            return self._computed
        context, model, call = self._context, self._model, self._call
        answer = await answer_briefly(message, context, self._gatherer, model, call)
        if answer and answer.status == "answered":
            return answer
        language, before = detect_language(message.question, ENGLISH), self._course
        if language != ENGLISH and ENGLISH in context.snapshot.listing.languages:
            self._course = Course(await translated(message.question, model, call))
        elif message.history and not self._needs_steering():
            self._course = Course(await standing_alone(message, model, call))
        if self._course == before:
            return answer
        self._gatherer.start_again()
        again = await answer_briefly(self._rewritten(), context, self._gatherer, model, call, language)
        if again and again.status == "answered":
            return again
        self._course = before
        return answer

    @property
    def _may_query(self) -> bool:
        return self._model.takes_tools and bool(self._context.tables)

    @property
    def _can_shrink(self) -> bool:
        """Not once a tool has acted, which a second try would do again."""
        return not self._deeds and sum(not item.is_memory for item in self._gatherer.evidence.items) > 1

    def _prompt(self) -> Prompt:
        model, call, gatherer, request = self._model, self._call, self._gatherer, self._request
        gatherer.start_again()
        self._toolbox = Toolbox(gatherer, self._own, self._caller, self._registry, self._deeds)
        self._queries = self._toolbox.queries
        prompt = self._opening(prompts.ANSWERING)
        prompt.tools = self._with_functions(self._tools(prompt, partial(self._offer, has_more_text=True)))
        context = self._blocks(prompt, self._course.question)
        prompt.messages[-1] = prompts.asking(self._message.asked, written(context, Evidence()) + " " * 40, [])
        room = room_in(prompt, model, call)
        with call.trace.step("evidence") as step:
            tables, results = "", self._results(room)
            if prompt.tools:
                tables = self._toolbox.tables.described(Room(room.tokens / 4, room.bytes / 4))
                room.take(tables)
                is_tight = room.tokens < model.settings.evidence_tokens / 2
                room = Room(room.tokens * (FIRST_SHARE if is_tight else 1), room.bytes * FIRST_SHARE)
            counted = self._computed and gatherer.evidence.add_computed(self._computed, self._counting, room)
            step["whole"] = gatherer.fits_whole(room)
            question, searches, breadth = self._course
            items = gatherer.whole(room) if step["whole"] else gatherer.gather(question, searches, breadth, room)
            verdicts = gatherer.evidence.verdicts
            step |= {"shown": len(items), "repeats": sum("repeats" in verdict for verdict in verdicts.values())}
            step["did_not_fit"] = [hit.describe() for hit, verdict in verdicts.items() if verdict == NO_ROOM]
        gatherer.record()
        if step["whole"] and len(prompt.tools) > len(request.api_call.functions):
            prompt.tools = self._with_functions(self._offer(has_more_text=False))
            context.narrow_manifest([tool.name for tool in prompt.tools], manifest_of(prompt.tools))
        shown = [item.shown() for item in (*items, counted, *results) if item]
        prompt.messages[-1] = prompts.asking(self._message.asked, written(context, gatherer.evidence) + tables, shown)
        if not shown and step["did_not_fit"]:
            self._refuse(prompt)
        return prompt

    def _with_functions(self, own: list[ToolSpec]) -> list[ToolSpec]:
        theirs = self._request.api_call.functions
        return [*theirs, *(each for each in own if all(each.name != other.name for other in theirs))]

    def _results(self, room: Room) -> list[Item]:
        """What the caller's functions gave, as evidence."""
        items = []
        for call, output in self._request.api_call.results:
            result = Answer(
                f"The function {call.name} was called with {call.arguments}, and gave: {output}", tool=call.name
            )
            if (item := self._gatherer.evidence.add_computed(result, None, room)) is None:
                if likely_tokens(result.answer) + SLACK < room.tokens:  # Then it is the budget that has no room.
                    self._call.budget.require(Amount(input_tokens=10**12, nanodollars=10**18))
                raise UsageError(
                    f"The output of {call.name} is too long for the model. Shorten it, or raise evidence_tokens."
                )
            items.append(item)
        return items

    def _opening(self, task: str) -> Prompt:
        """With the persona and the conversation, but with nothing yet that was found."""
        model, call, variety = self._model, self._call, self._conversation.variety
        tokens = call.budget.left().tokens
        self._conversation.is_bare = tokens is not None and tokens < LEAST_FOR_PERSONA
        system = prompts.with_instructions(in_character(task, self._conversation), model.settings.instructions)
        prompt = Prompt(system, [prompts.asking(self._message.asked, "", [])], model.output_within(call.budget.left()))
        prompt.sampling = variety.sampling() if variety else {}
        prompt.sampling |= {} if model.settings.temperature is None else {"temperature": model.settings.temperature}
        room = room_in(prompt, model, call)
        prompt.messages[:0] = prompts.conversation(self._conversation.history, Room(room.tokens / 4, room.bytes / 4))
        return prompt

    def _blocks(self, prompt: Prompt, question: str | None) -> Blocks:
        room = spare_in(prompt, self._model, self._call)
        share = CONTEXT_SHARE if question and self._context.snapshot.sources else 1 - CONTEXT_SHARE
        names, manifest = [tool.name for tool in prompt.tools], manifest_of(prompt.tools)
        context = self._conversation.context(question, names, manifest, Room(room.tokens * share, room.bytes * share))
        self._told = context.fixed["date"]
        return context

    def _checker(self) -> Checker:
        said = (text for each in self._message.history for text in (each.question, each.answer))
        asked = [self._message.asked, self._model.settings.instructions, self._told, *said]
        return Checker(self._gatherer.evidence, "\n".join(asked), self._context.models)

    def _tools(self, prompt: Prompt, offer: Callable[[], list[ToolSpec]]) -> list[ToolSpec]:
        model = self._model
        if not model.settings.tool_rounds:
            return []
        if not model.takes_tools or self._call.budget.left().calls in (0, 1):
            model.warn_of_no_tools(self._call)
            return []
        tools = offer()
        room = room_in(replace(prompt, tools=tools), model, self._call)
        least_tokens = min(LEAST_BESIDE_TOOLS.tokens, model.settings.evidence_tokens)
        if tools and (room.tokens < least_tokens or room.bytes < LEAST_BESIDE_TOOLS.bytes):
            model.warn_of_no_tools(self._call)
            return []
        return tools

    def _offer(self, has_more_text: bool) -> list[ToolSpec]:
        may_scan = self._request.scan is None and may_need_scan(self._course.question)
        return self._toolbox.offer(has_more_text, bool(self._context.tables), may_scan)

    def _refuse(self, prompt: Prompt) -> None:
        """A call with no evidence would be money for nothing."""
        self._call.budget.require(self._model.client.amount(self._model.worst_case(prompt, added=2000)))
        raise ModelError(
            f"There is no room for evidence in the prompt for {self._model.label}. Shorten the question and the "
            "instructions, or raise context_tokens or evidence_tokens."
        )

    async def _write(self, prompt: Prompt, may_shrink: bool) -> Answer | None:
        request, evidence = self._request, self._gatherer.evidence
        checker = self._checker()
        on_text = Draft(checker, request.on_text).update if request.on_text else None
        dialogue = Dialogue(self._model, self._toolbox, self._call, on_text, request.api_call.functions)
        reply = await dialogue.run(prompt)
        if reply.prompt_cut and may_shrink and not self._deeds and self._has_room_for_another(prompt):
            raise PromptTooLongError(CUT)
        self._notes += [*self._gatherer.notes, *filter(None, [dialogue.stopped]), *([CUT] if reply.prompt_cut else [])]
        with self._call.trace.step("check") as step:
            checked = checker.check(reply.text)
            step |= {"flags": checked.flags, "unverified": checked.unverified, "unsupported": checked.unsupported}
        self._notes += _about(reply, prompt)
        if reply.stop == "refusal" or not (any(map(str.isalnum, checked.text)) or checked.is_not_found):
            self._notes += [*checked.flags, "The model gave no answer, so this one is Tedder's own."]
            return self._best_so_far()
        exact = [item for item in evidence.items if item.computed and item.computed.exact]
        return with_deeds(compose(checked, self._queries or exact, not_found(self._message.asked)), self._deeds)

    def _has_room_for_another(self, prompt: Prompt) -> bool:
        left = self._call.budget.left()
        return left.calls != 0 and self._model.spare_input(prompt, left) > -self._model.worst_case(prompt).input / 2

    def _best_so_far(self) -> Answer | None:
        return all_of(self._deeds) or (self._queries[-1].computed if self._queries else None)

    def _rewritten(self) -> Message:
        question = self._course.question
        return self._message if question == self._message.question else parse(question, self._message.today)


def _about(reply: Reply, prompt: Prompt) -> list[str]:
    if reply.stop == "length":
        limit = reply.limit or prompt.max_output
        return [f"The reply was cut off at {limit:,} tokens. Raise max_output_tokens, or the budget."]
    return ["The model refused to answer."] if reply.stop == "refusal" else []
