#!/usr/bin/env python3
"""Make one call through a Countersign server, and wait for a person's answer.

    export COUNTERSIGN_TOKEN=...   # an agent's token
    python3 call.py http://127.0.0.1:4100 main write_file '{"path": "a.txt", "content": "Hello"}'

Prints the result as JSON. Exits with 0 if the call is done, 1 if it ended in any other way, and 2
if the server refused the request or could not be reached.
"""

import argparse
import json
import os
import sys
import time
import uuid
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

# Below the idle limit of common proxies, which would cut a longer request off.
WAIT_SECONDS = 25
RETRY_DELAYS = (0.25, 0.5, 1, 2, 4, 8, 15)
BUSY_STATUSES = (429, 502, 503, 504)


class NoResult(Exception):
    """The server refused the request, or could not be reached."""


def post(url, token, body):
    """Send one request, and again while the server is away or busy."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = Request(url, json.dumps(body).encode(), headers)
    for delay in (*RETRY_DELAYS, None):
        try:
            with urlopen(request, timeout=body["waitMs"] / 1000 + 30) as response:
                return json.load(response)
        except HTTPError as error:
            problem = f"HTTP {error.code}: {error.read().decode(errors='replace')}"
            if error.code not in BUSY_STATUSES:
                raise NoResult(problem) from None
        except (OSError, HTTPException) as error:
            problem = f"{url} cannot be reached: {error}"
        if delay is None:
            raise NoResult(problem)
        print(f"{problem}. Trying again.", file=sys.stderr)
        time.sleep(delay)


def call(url, token, session, tool, tool_input, call_id):
    """Return the result of a call once it has ended.

    Every request carries the same call id, so the tool runs at most once, whatever is repeated.
    """
    endpoint = f"{url.rstrip('/')}/sessions/{quote(session, safe='')}/calls.submit"
    body = {"tool": tool, "input": tool_input, "callId": call_id}
    result = post(endpoint, token, {**body, "waitMs": 1000})
    if result["status"] == "waiting":
        print(f"Waiting for call {call_id}.", file=sys.stderr)
    while result["status"] == "waiting":
        result = post(endpoint, token, {**body, "waitMs": WAIT_SECONDS * 1000})
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("url", help="where the server is mounted")
    parser.add_argument("session")
    parser.add_argument("tool")
    parser.add_argument("input", nargs="?", type=json.loads, default={}, help="the tool's input, as JSON")
    parser.add_argument("--call-id", default=str(uuid.uuid4()), help="give an earlier id to go on waiting")
    args = parser.parse_args()
    token = os.environ.get("COUNTERSIGN_TOKEN") or parser.error("set COUNTERSIGN_TOKEN to an agent's token")
    if not args.url.startswith(("http://", "https://")):
        parser.error("the url must start with http:// or https://")

    try:
        result = call(args.url, token, args.session, args.tool, args.input, args.call_id)
    except NoResult as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print(f"The call goes on. Wait for it again with --call-id {args.call_id}", file=sys.stderr)
        return 130
    print(json.dumps(result, indent=2))
    return 0 if result["status"] == "done" else 1


if __name__ == "__main__":
    sys.exit(main())
