#!/usr/bin/env python3
"""Work on a person's project through their ArenaBridge, under their approval.

Talks only to the URL given to `pair` or `move`, runs nothing here, and writes
only to ~/.arenabridge-client and the file that you name to `get`. Exit status:
0 done, 1 failed or refused, 3 still pending or running (go on with `wait ID`,
or repeat `pair`).
"""

from __future__ import annotations

import argparse
import base64
import hashlib
import hmac
import http.client
import json
import queue
import re
import secrets
import shlex
import socket
import ssl
import sys
import threading
import time
import urllib.error
import urllib.parse
import urllib.request
from pathlib import Path
from typing import Any, NoReturn

STATE = Path.home() / ".arenabridge-client"
PROTOCOL = "2026-07-28"
DONE, FAILED, UNFINISHED = 0, 1, 3
LARGEST_PUT = 6_000_000  # bytes; as base64, they fit the bridge's limit on a request

# All in seconds.
PATIENCE = 25.0  # no request is started later than this
GIVE_UP = 40.0  # nor waited for longer than this
STALL = 3.0  # silence after which a request is sent again; it doubles each time
LONGEST_WAIT = 25  # the bridge holds no call for longer

GONE_AFTER = 5  # signs that an address is gone; a tunnel that reconnects gives a few

BLOCKED = 'Tell the user: "My sandbox seems to block {host}, so I cannot reach your project." Look for no way round.'
GONE = (
    "Nothing is at {host} any more: the bridge was closed, or has a new address. "
    'Tell the user: "Please open ArenaBridge and press Continue." If they give you a new address, run `move URL`.'
)
OFFLINE = 'Tell the user: "ArenaBridge does not answer at {host}. Please check that its window says Online."'
QUOTE = "Put a whole command in one pair of quotes, as in `run 'ls -la'`, and `--` before text that starts with -."


class BridgeError(Exception):
    """Ends the program with a message that names the cause and the next step."""


class LinkError(BridgeError):
    """A failure on the way, which sending again may mend."""


class BlockedError(LinkError):
    """Something between here and the bridge turned a request away on purpose."""


class GoneError(LinkError):
    """The way is open, and there is no bridge at its end."""


def load(name: str) -> Any:
    try:
        return json.loads((STATE / name).read_bytes())
    except (FileNotFoundError, ValueError):
        return {}


def save(name: str, value: object) -> None:
    draft = STATE / secrets.token_hex(8)
    try:
        STATE.mkdir(mode=0o700, exist_ok=True)
        draft.touch(mode=0o600)
        draft.write_bytes(json.dumps(value).encode())
        draft.replace(STATE / name)
    except OSError as error:
        raise BridgeError(f"Cannot write to {STATE} ({error}). Set HOME to a writable folder that lasts.") from None


def digest(text: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")


def say(text: str) -> None:
    """Prints UTF-8 whatever the locale, and leaves line endings alone."""
    sys.stdout.buffer.write((text if text.endswith("\n") else text + "\n").encode())
    sys.stdout.buffer.flush()


def meta_of(result: Any) -> Any:
    return result.get("_meta", {}).get("arenabridge", {})


def text_of(result: Any) -> str:
    return "".join(part.get("text", "") for part in result["content"])


def link_failure(host: str, error: Exception, *, only_way: bool) -> BridgeError:
    """Names what kept a request from being answered. Beside a proxy, a failed lookup proves nothing."""
    cause = error.reason if isinstance(error, urllib.error.URLError) else error
    blocked, offline = BLOCKED.format(host=host), OFFLINE.format(host=host)
    if isinstance(cause, ssl.SSLCertVerificationError):
        return BridgeError(f"The certificate of {host} is not to be trusted ({cause}). Stop, and tell the user.")
    if "Tunnel connection failed: 403" in str(cause):
        return BlockedError(f"The proxy refused to reach {host}.\n{blocked}")
    nameless = isinstance(cause, socket.gaierror) and cause.errno != socket.EAI_AGAIN
    if only_way and (nameless or isinstance(cause, ConnectionRefusedError)):
        return GoneError(f"{GONE.format(host=host)} ({cause})")
    return LinkError(f"The link to {host} failed: {cause}.\n{offline}\nIf it does: {blocked}")


def post_once(url: str, body: bytes, headers: dict[str, str], proxies: dict[str, str], *, only_way: bool) -> Any:
    host = urllib.parse.urlsplit(url).netloc
    request = urllib.request.Request(url, body)
    accept = "application/json, text/event-stream"
    common = {"User-Agent": "arenabridge-client/1", "Content-Type": "application/json", "Accept": accept}
    for name, value in {**common, **headers}.items():
        request.add_unredirected_header(name, value)  # a redirect must not carry the token elsewhere
    try:
        try:
            reply = urllib.request.build_opener(urllib.request.ProxyHandler(proxies)).open(request, timeout=GIVE_UP)
        except urllib.error.HTTPError as refusal:
            reply = refusal
        with reply:
            status, data = reply.getcode(), reply.read()
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise link_failure(host, error, only_way=only_way) from None
    if status == 530:  # Cloudflare knows of no tunnel there
        raise GoneError(GONE.format(host=host))
    try:
        answer = json.loads(data)
    except ValueError:
        answer = None
    if isinstance(answer, dict) and status < 300 and "error" not in answer:
        result = answer.get("result", {})
        if meta_of(result).get("code") == "busy" and "calls in flight" in text_of(result):
            raise LinkError(text_of(result))  # turned away before its key was read, so an earlier try may have run
        return answer
    transient = status in (200, 408, 429) or status >= 500
    if isinstance(answer, dict) and isinstance(refused := answer.get("error"), dict) and "code" in refused:
        problem = f"{refused.get('message', '')} {refused.get('hint', '')}".strip()
        raise LinkError(problem) if transient else BridgeError(problem)
    problem = f"HTTP {status} from something in front of the bridge: {data[:200]!r}\n"
    problem += (BLOCKED if status in (403, 407, 451) else OFFLINE).format(host=host)
    raise LinkError(problem) if transient else BlockedError(problem)


def post(url: str, message: object, headers: dict[str, str]) -> Any:
    """Sends a request that is safe to repeat, until one copy is answered.

    A stalled request looks like one that waits for the user, so it stays open
    while the next copy goes out. Proxy variables are sometimes wrong, so copies
    take turns with and without them.
    """
    body = json.dumps(message).encode()
    parts = urllib.parse.urlsplit(url)
    proxies = {} if parts.hostname in ("localhost", "127.0.0.1", "::1") else urllib.request.getproxies()
    routes = [proxies, {}] if parts.scheme in proxies else [{}]
    outcomes: queue.Queue[Any] = queue.Queue()

    def attempt(route: dict[str, str]) -> None:
        try:
            outcomes.put(post_once(url, body, headers, route, only_way=len(routes) == 1))
        except BridgeError as error:
            outcomes.put(error)

    failure = LinkError(f"No answer in {GIVE_UP:.0f} s.\n{OFFLINE.format(host=parts.netloc)}")
    start, due, sent, failed, gone = time.monotonic(), 0.0, 0, 0, 0
    while (now := time.monotonic() - start) < GIVE_UP and (due < PATIENCE or sent > failed):
        if due <= now and due < PATIENCE:
            threading.Thread(target=attempt, args=(routes[sent % len(routes)],), daemon=True).start()
            due = now + STALL * 2 ** (sent - failed)
            sent += 1
        try:
            outcome = outcomes.get(timeout=max(0, (due if due < PATIENCE else GIVE_UP) - now))
        except queue.Empty:
            continue
        if not isinstance(outcome, BridgeError):
            return outcome
        # A block is final, unless an earlier copy may have got through.
        if not isinstance(outcome, LinkError) or (isinstance(outcome, BlockedError) and sent == 1):
            raise BridgeError(outcome)
        failed, gone = failed + 1, gone + isinstance(outcome, GoneError)
        if isinstance(outcome, GoneError) or not isinstance(failure, GoneError):
            failure = outcome
        if gone == GONE_AFTER:
            break
        due = min(due, time.monotonic() - start + min(0.1 * 2**failed, STALL))
    raise LinkError(f"{failure}\nTo try again, repeat this exact command: it will not take effect twice.")


def rpc(grant: Any, method: str, params: dict[str, Any], headers: dict[str, str]) -> Any:
    meta = {"io.modelcontextprotocol/protocolVersion": PROTOCOL, "io.modelcontextprotocol/clientCapabilities": {}}
    message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": {**params, "_meta": meta}}
    common = {"Authorization": f"Bearer {grant['token']}", "MCP-Protocol-Version": PROTOCOL, "Mcp-Method": method}
    answer = post(grant["url"] + "/mcp", message, {**common, **headers})
    if "result" not in answer:
        raise BridgeError(f"The answer is not MCP: {answer!s:.200}\n{OFFLINE.format(host=grant['url'])}")
    return answer["result"]


def paired() -> Any:
    if grant := load("grant.json"):
        return grant
    raise BridgeError("Not paired yet. Run `pair URL CODE` with the address and code from the user's prompt.")


def address(url: str) -> str:
    url = re.sub(r"(/mcp|/client\.py)?/*$", "", url.strip())
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[!-~]*)?", url, re.ASCII):
        raise BridgeError(f"{url!r} is not an address. Copy it from the user's prompt, with its https://.")
    return url


def move(url: str) -> int:
    """Takes the grant to a new address, once that has proved that it knows the token already."""
    url, grant, nonce = address(url).lower(), paired(), secrets.token_hex(16)

    def sign(text: str) -> str:
        return hmac.new(hashlib.sha256(grant["token"].encode()).digest(), text.encode(), "sha256").hexdigest()

    proofs = post(url + "/pair/proof", {"who": sign(f"agent\n{nonce}"), "nonce": nonce}, {}).get("proofs")
    if not isinstance(proofs, list) or sign(f"bridge\n{nonce}\n{url}") not in proofs:
        raise BridgeError(f"{url} did not prove that it is your bridge, so your token was not sent. Tell the user.")
    save("grant.json", {**grant, "url": url})
    say(f"Moved to {url}. `call bridge_health` shows where your work stands.")
    return DONE


def pair(url: str, code: str, name: str = "Agent with client.py", tier: str = "") -> int:
    url = address(url)
    invitation = {"url": url, "code": digest(code)}
    grant = load("grant.json")
    if not invitation.items() <= grant.items():
        pairing = load("pairing.json")
        if not invitation.items() <= pairing.items():
            pairing = {**invitation, "verifier": secrets.token_urlsafe(32)}
            save("pairing.json", pairing)  # before the code is spent, so that a second run can resume
        deadline = time.monotonic() + PATIENCE
        request = {"code": code, "name": name, "challenge": digest(pairing["verifier"])}
        asked = post(url + "/pair/request", {**request, "tier": tier} if tier else request, {})
        say(f"Check digits: {asked['check']}. Ask the user to approve the pairing that shows them in ArenaBridge.")
        wait = max(0, round(deadline - time.monotonic()))
        claim = {"pair_id": asked["pair_id"], "verifier": pairing["verifier"], "wait": wait}
        claimed = post(url + "/pair/claim", claim, {})
        if "token" not in claimed:
            say("Not approved yet. Tell the user the check digits, then repeat this command.")
            return UNFINISHED
        grant = {**invitation, "token": claimed["token"], "tier": claimed["tier"]}
        save("grant.json", grant)
    rpc(grant, "server/discover", {}, {})  # proves the token, and its first use closes the claim
    say(f"Paired at tier {grant['tier']}. Next: `call bridge_health`, and `tools` for all that you may call.")
    return DONE


def tools() -> int:
    for tool in rpc(paired(), "tools/list", {}, {})["tools"]:
        schema = json.dumps(tool["inputSchema"], ensure_ascii=False, separators=(",", ":"))
        say(f"{tool['name']}: {tool.get('description', '')}\n  {schema}")
    return DONE


def call_once(tool: str, arguments: object) -> Any:
    """Calls a tool exactly once. The key stays on disk until its result comes, so a rerun joins this call."""
    grant, params = paired(), {"name": tool, "arguments": arguments}
    note = "call-" + digest(json.dumps([grant["token"], params]))
    earlier = load(note).get("key")
    key = earlier or secrets.token_hex(16)
    if earlier:
        print("This call got no result earlier, so it is resumed. After its result, a repeat is new.", file=sys.stderr)
    else:
        save(note, {"key": key})
    plain = re.fullmatch(r"[\w.-]+", tool, re.ASCII)
    name = tool if plain else f"=?base64?{base64.b64encode(tool.encode()).decode()}?="
    result = rpc(grant, "tools/call", params, {"Mcp-Name": name, "Idempotency-Key": key})
    (STATE / note).unlink(missing_ok=True)
    return result


def in_own_words(text: str, action: str) -> str:
    """The bridge's advice on an action names its tools. This names our commands."""
    for advice, ours in (
        ("Call wait_for with that id.", f"Go on with `wait {action}`."),
        ("call apply_patch with that patch_id, then wait_for.", f"run `patch --patch-id {action}`."),
        ("Call apply_patch with that patch_id.", f"Run `patch --patch-id {action}`."),
    ):
        text = re.sub(f"(?m)^(.*{action}.*){advice}$", rf"\1{ours}", text)
    return re.sub(rf"call wait_for with id {action} and offset (\d+)", rf"run `wait {action} --offset \1`", text)


def call(tool: str, arguments: dict[str, Any], *, judge_exit_code: bool = False) -> int:
    """Calls a tool, and waits again for as long as its `wait` has left."""
    wait = arguments.get("wait")
    deadline = time.monotonic() + (wait if isinstance(wait, (int, float)) else 0)
    text = ""
    while True:
        began, result = time.monotonic(), call_once(tool, arguments)
        meta, earlier, text = meta_of(result), text, text_of(result)
        if text != earlier:
            say(in_own_words(text, meta["id"]) if "id" in meta else text)
        save_images(result)
        cut_short = time.monotonic() - began < LONGEST_WAIT - 1  # the bridge had something to say
        if meta.get("status") not in ("pending", "running") or cut_short or deadline - time.monotonic() < 1:
            break
        tool, arguments = "wait_for", {"id": meta["id"], "wait": round(deadline - time.monotonic())}
    if result.get("isError") or (judge_exit_code and meta.get("exit_code")):
        return FAILED
    return UNFINISHED if meta.get("status") in ("pending", "running") else DONE


def save_images(result: Any) -> None:
    for part in result.get("content", []):
        if part.get("type") == "image":
            image = STATE / f"image-{digest(part['data'])[:12]}.{'png' if part['mimeType'] == 'image/png' else 'jpg'}"
            image.write_bytes(base64.b64decode(part["data"]))
            say(f"[The image is saved as {image}]")


def get(path: str, file: str = "") -> int:
    """Copies a file here, a page at a time. It is written only if the whole has the hash that the bridge named."""
    data = bytearray()
    while True:
        text = text_of(call_once("read_files", {"files": [{"path": path, "offset": len(data)}], "encoding": "base64"}))
        page = re.search(r"(?m)^==> .* of (\d+), sha256 (\w+)\) <==\n?([\w+/=]*)\n?(\[Cut\..*\n?)?", text)
        if not page:
            raise BridgeError(text)
        if news := text.replace(page[0], "").strip():
            say(news)
        data += base64.b64decode(page[3])
        if len(data) >= int(page[1]) or not page[3]:
            break
    if hashlib.sha256(data).hexdigest() != page[2]:
        raise BridgeError(f"{path} changed while it was copied. Nothing was written. Get it again.")
    target, name = Path(file), re.split(r"[/\\]", path)[-1]
    target = target / name if target.is_dir() else target
    target.write_bytes(data)
    say(f"Saved {len(data)} bytes as {target}.")
    return DONE


def encoded(file: str) -> str:
    if Path(file).stat().st_size > LARGEST_PUT:
        raise BridgeError(f"{file} is too large: one request carries {LARGEST_PUT} bytes at most.")
    return base64.b64encode(Path(file).read_bytes()).decode()


def git_operands(action: str, words: list[str]) -> dict[str, object]:
    """Reads what follows a git action as git would: a revision, then a path, which `--` can set apart."""
    if action == "commit":
        return {"paths": words} if words else {}
    only_path = len(words) == 1 and (action in ("status", "blame") or sys.argv[-2] == "--")
    if len(words) > 2:
        raise BridgeError("Give at most one revision and one path.")
    return dict(zip(("path",) if only_path else ("ref", "path"), words))


def stdin() -> str:
    try:
        return sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BridgeError(f"Standard input is not UTF-8 ({error}). Convert it and send it again.") from None


def json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(stdin() if text == "-" else text)
    except ValueError as error:
        raise BridgeError(f"The arguments are not JSON ({error}). Pass - and a heredoc to avoid quoting.") from None
    if not isinstance(value, dict):
        raise BridgeError('The arguments must be a JSON object, such as {"path": "src"}.')
    return value


def file_range(word: str) -> dict[str, object]:
    if found := re.fullmatch(r"(.+):(\d+)(?:-(\d+)?)?", word):
        return {"path": found[1], "start_line": int(found[2]), **({"end_line": int(found[3])} if found[3] else {})}
    return {"path": word}


# Each command's tool, its help and its arguments. `name?` is optional, `name+` repeats, and an option's value is
# `=` for text or `#` for a number. Arguments are named as the tool names them.
COMMANDS = {
    "pair": ("", "ask the user for access; repeat it to resume", "url code --name= --tier="),
    "move": ("", "carry on at the bridge's new address", "url"),
    "tools": ("", "list the tools that you may call", ""),
    "call": ("", "call any tool with a JSON object, or - to read that from stdin", "tool json?"),
    "ls": ("list_directory", "list a folder", "path? --depth#"),
    "find": ("find_files", "find files by glob", "glob path? --include-ignored --limit# --offset#"),
    "search": (
        "search_files",
        "search for text, which is literal without --regex",
        "pattern path? --regex --ignore-case --glob= --context# --include-ignored --encoding= --limit# --offset#",
    ),
    "read": (
        "read_files",
        "read files, images or documents, each PATH or PATH:FIRST-LAST",
        "files+ --encoding= --line-numbers --pages= --as-image --raw",
    ),
    "get": ("", "copy any file of the project to this machine", "path file?"),
    "put": ("write_file", "propose to copy a file from this machine", "file path --summary= --wait#"),
    "git": (
        "git",
        "status, diff, log, show or blame [REVISION] [-- PATH]; commit -m TEXT [PATH...]",
        "action --ref= --path= --staged --limit# --offset# --message= --wait#",
    ),
    "patch": ("apply_patch", "propose the diff on stdin", "--summary= --preview --patch-id= --encoding= --wait#"),
    "run": (
        "run_command",
        "run a command, given in quotes, on the user's machine; 1 if it exits non-zero",
        "command+ --cwd= --timeout-seconds# --terminal --unsandboxed --encoding= --wait#",
    ),
    "wait": ("wait_for", "wait for a pending or running action", "id --offset# --wait#"),
}


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BridgeError(f"{self.format_usage()}Wrong usage: {message}.\n{QUOTE} `VERB -h` lists the options.")


def parse_arguments() -> dict[str, Any]:
    parser = Parser(description=__doc__)
    commands = parser.add_subparsers(dest="verb", required=True)
    kinds: dict[str, dict[str, Any]] = {"?": {"nargs": "?"}, "+": {"nargs": "+"}, "=": {}, "#": {"type": int}}
    for verb, (_, about, words) in COMMANDS.items():
        # In `run du -h`, nobody is asking for help.
        command = commands.add_parser(verb, help=about, description=about, add_help=len(sys.argv) <= 3)
        for word in words.split():
            if word == "--message=":
                command.add_argument("-m", "--message")
            elif word[-1] in kinds:
                command.add_argument(word[:-1], **kinds[word[-1]])
            elif word.startswith("--"):
                command.add_argument(word, action="store_const", const=True)
            else:
                command.add_argument(word)
    known, rest = parser.parse_known_args()
    operands = [word for word in rest if word != "--"]
    if rest and (known.verb != "git" or any(word.startswith("-") for word in operands)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    given = {name: value for name, value in vars(known).items() if value is not None}
    return {**given, **git_operands(known.action, operands)} if operands else given


def main() -> int:
    arguments = parse_arguments()
    verb = arguments.pop("verb")
    if verb == "pair":
        return pair(**arguments)
    if verb == "move":
        return move(**arguments)
    if verb == "tools":
        return tools()
    if verb == "call":
        return call(arguments["tool"], json_object(arguments.get("json", "{}")))
    if verb == "get":
        return get(**arguments)
    if verb == "read":
        each = {name: arguments.pop(name) for name in ("pages", "as_image", "raw") if name in arguments}
        arguments["files"] = [{**file_range(word), **each} for word in arguments["files"]]
    elif verb == "put":
        arguments.update(content=encoded(arguments.pop("file")), encoding="base64")
    elif verb == "patch" and "patch_id" not in arguments:
        arguments["patch"] = stdin()
    elif verb == "run":
        words = arguments["command"]
        if len(words) > 1 and words != sys.argv[-len(words) :]:
            raise BridgeError(f"It is unclear which options are the command's own.\n{QUOTE}")
        arguments["command"] = words[0] if len(words) == 1 else shlex.join(words)
    return call(COMMANDS[verb][0], arguments, judge_exit_code=True)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BridgeError, OSError) as problem:
        sys.exit(str(problem))
