"""Discord's gateway and REST API on loopback, as far as the real discord.py client needs them."""

import asyncio
import itertools
import json
import threading
import time
from datetime import UTC, datetime

from aiohttp import web

BOT, ADA, BOB, STRANGER = 900, 1, 2, 3
GUILD, GENERAL, RANDOM, OPS = 500, 10, 11, 12
NAMES = {BOT: "tedder", ADA: "ada", BOB: "bob", STRANGER: "ada"}
DIRECT = 7000
"""Plus a user's id, their direct channel."""
EPOCH = 1_420_070_400_000


def user(number):
    return {"id": str(number), "username": NAMES[number], "discriminator": "0", "avatar": None, "bot": number == BOT}


def reply(body, status=200):
    """The client wants exactly this content type, with no charset."""
    return web.Response(body=json.dumps(body).encode(), status=status, headers={"Content-Type": "application/json"})


class FakeDiscord:
    def __init__(self):
        self.attached = {}
        self.sent, self.typing, self.said, self.openings, self.files = [], [], [], [], {}
        self.refuse_sending, self.refused_word, self.allows_content = [], None, True
        self.members, self.is_public = {ADA, BOB}, False
        self._socket, self._sequence, self._count = None, 0, itertools.count()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._await(self._start())

    def close(self):
        self._await(self._runner.cleanup())
        self._loop.call_soon_threadsafe(self._loop.stop)

    def say(self, author, channel, text, files=None, deliver=True):
        message = self._message(author, channel or DIRECT + author, text)
        message["mentions"] = [user(number) for number in NAMES if f"<@{number}>" in text]
        for name, data in (files or {}).items():
            self.files[key := str(next(self._count))] = data
            url = f"{self.url}/files/{key}"
            message["attachments"].append(
                {"id": key, "filename": name, "size": len(data), "url": url, "proxy_url": url}
            )
        self.said.append(message)
        if deliver:
            self.repeat(message)
        return message

    def repeat(self, message):
        self._await(self._dispatch("MESSAGE_CREATE", message))

    def edit(self, message, text, **changes):
        message |= {"content": text, "edited_timestamp": datetime.now(UTC).isoformat(), **changes}
        self._await(self._dispatch("MESSAGE_UPDATE", message))

    def delete(self, *messages):
        place = {name: messages[0][name] for name in ("channel_id", "guild_id") if name in messages[0]}
        if len(messages) == 1:
            self._await(self._dispatch("MESSAGE_DELETE", place | {"id": messages[0]["id"]}))
        else:
            self._await(self._dispatch("MESSAGE_DELETE_BULK", place | {"ids": [each["id"] for each in messages]}))

    def drop(self, resumable):
        """Returns once the client is back."""
        count = len(self.openings)
        self._await(self._socket.send_json({"op": 7, "d": None} if resumable else {"op": 9, "d": False}))
        self.until(lambda: len(self.openings) > count)

    def replies_to(self, message):
        return [each for each in self.sent if each.get("message_reference", {}).get("message_id") == int(message["id"])]

    def answer(self, *said, **options):
        message = self.say(*said, **options)
        return self.until(lambda: self.replies_to(message))[0]["content"]

    def until(self, condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (found := condition()):
            assert time.monotonic() < deadline, f"It never came. Sent: {self.sent}"
            time.sleep(0.02)
        return found

    def _await(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result(30)

    def _message(self, author, channel, text):
        number = (int(time.time() * 1000) - EPOCH << 22) + next(self._count)
        message = {"id": str(number), "channel_id": str(channel), "author": user(author), "content": text, "type": 0}
        message |= {"timestamp": datetime.now(UTC).isoformat(), "edited_timestamp": None, "tts": False, "pinned": False}
        message |= {
            "mention_everyone": "@here" in text,
            "mentions": [],
            "mention_roles": [],
            "attachments": [],
            "embeds": [],
        }
        return message | ({"guild_id": str(GUILD)} if channel < DIRECT else {})

    async def _start(self):
        app = web.Application()
        app.router.add_get("/gateway", self._gateway)
        app.router.add_get("/files/{key}", self._file)
        app.router.add_route("*", "/api/{path:.*}", self._rest)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.gateway = f"{self.url.replace('http', 'ws')}/gateway"

    async def _file(self, request):
        return web.Response(body=self.files[request.match_info["key"]])

    async def _rest(self, request):
        if request.headers.get("Authorization") != "Bot good-token":
            return reply({"message": "401: Unauthorized", "code": 0}, 401)
        match request.method, request.match_info["path"].split("/"):
            case "GET", ["users", "@me"]:
                return reply(user(BOT))
            case "GET", ["oauth2", "applications", "@me"]:
                about = {
                    "id": str(BOT),
                    "name": "tedder",
                    "description": "",
                    "icon": None,
                    "verify_key": "",
                    "flags": 0,
                }
                return reply(
                    about | {"bot_public": self.is_public, "bot_require_code_grant": False, "owner": user(ADA)}
                )
            case "GET", ["guilds", _, "members", number] if int(number) in self.members:
                return reply({"user": user(int(number)), "roles": [], "flags": 0})
            case "POST", ["users", "@me", "channels"]:
                number = int((await request.json())["recipient_id"])
                return reply({"id": str(DIRECT + number), "type": 1, "recipients": [user(number)]})
            case "GET", ["channels", channel] if int(channel) > DIRECT:
                return reply({"id": channel, "type": 1, "recipients": [user(int(channel) - DIRECT)]})
            case "POST", ["channels", channel, "typing"]:
                self.typing.append(int(channel))
                return web.Response(status=204)
            case "GET", ["channels", channel, "messages"]:
                later = (each for each in reversed(self.said) if int(each["id"]) > int(request.query["after"]))
                return reply([each for each in later if each["channel_id"] == channel])
            case "POST", ["channels", channel, "messages"] if request.content_type == "multipart/form-data":
                file = (await request.post())["files[0]"]
                self.attached[file.filename] = file.file.read()
                return reply(self._message(BOT, int(channel), ""))
            case "POST", ["channels", channel, "messages"]:
                return self._post(int(channel), await request.json())
        return reply({"message": "Unknown", "code": 10007}, 404)

    def _post(self, channel, body):
        if self.refused_word and self.refused_word in body["content"]:
            return reply({"message": "Blocked by AutoMod", "code": 200000}, 400)
        if self.refuse_sending or not 0 < len(body["content"]) <= 2000:
            return reply(
                {"message": "Refused", "code": 50035}, self.refuse_sending.pop() if self.refuse_sending else 400
            )
        self.sent.append(body | {"channel": channel})
        return reply(self._message(BOT, channel, body["content"]))

    async def _dispatch(self, event, data):
        self._sequence += 1
        await self._socket.send_json({"op": 0, "t": event, "s": self._sequence, "d": data})

    async def _gateway(self, request):
        socket = self._socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 40_000}})
        async for frame in socket:
            given = frame.json()
            if given["op"] == 1:
                await socket.send_json({"op": 11, "d": None})
            elif given["op"] == 6:
                await self._dispatch("RESUMED", {})
                self.openings.append("resume")
            elif given["op"] == 2 and given["d"]["intents"] >> 15 & 1 and not self.allows_content:
                await socket.close(code=4014)
            elif given["op"] == 2:
                await self._welcome()
        return socket

    async def _welcome(self):
        ready = {"user": user(BOT), "guilds": [{"id": str(GUILD), "unavailable": True}], "session_id": "s"}
        await self._dispatch(
            "READY", ready | {"resume_gateway_url": self.gateway, "application": {"id": str(BOT), "flags": 0}}
        )
        rooms = {GENERAL: "general", RANDOM: "random", OPS: "ops"}
        channels = [{"id": str(number), "type": 0, "name": name, "position": 0} for number, name in rooms.items()]
        await self._dispatch(
            "GUILD_CREATE", {"id": str(GUILD), "name": "Bakery", "channels": channels, "unavailable": False}
        )
        self.openings.append("identify")
