"""Reading requests, and writing replies and errors in Discord's form."""

import json

from aiohttp import web

BODY = web.RequestKey("body", object)
FILES = web.RequestKey("files", dict)


class ApiError(Exception):
    def __init__(self, status, code, message):
        super().__init__(message)
        self.status, self.code, self.message = status, code, message

    def response(self):
        if self.status != 429:
            return reply({"code": self.code, "message": self.message}, self.status)
        # Without Via, discord.py takes a 429 for a ban and does not retry.
        return reply({"message": self.message, "retry_after": 0.05, "global": False}, 429, Via="loopback")


def require(condition, problem):
    if not condition:
        raise ApiError(400, 50035, f"Invalid Form Body: {problem}")


def reply(data, status=200, **headers):
    if data is None:
        return web.Response(status=204)
    # A body of bytes, because discord.py does not parse JSON whose content type names a charset.
    return web.Response(
        body=json.dumps(data).encode(), status=status, content_type="application/json", headers=headers
    )


async def read(request):
    """The JSON body, and the attached files by name."""
    if not request.content_type.startswith("multipart/"):
        return (await request.json() if request.can_read_body else {}), {}
    body, files = {}, {}
    async for part in await request.multipart():
        if part.name == "payload_json":
            body = json.loads(await part.read())
        else:
            files[part.filename] = bytes(await part.read())
    return body, files
