"""How a reply ended, in the many words that providers have for it. What is not known never passes as finished."""

import json
import re
from dataclasses import replace

from bigtom_gen.core.failures import CallFailed, Transient
from bigtom_gen.core.requests import Reply, Request
from bigtom_gen.core.text import one_line

_FINISHED = re.compile(r"stop(_sequence)?|eos(_token)?|end(_turn)?|completed?|finished")
_CUT_OFF = re.compile(r"(model_|context_)?length|max_(output_)?tokens|model_context_window_exceeded|token_limit")
_FILTERED = re.compile(
    r"content_filter.*|refusal|safety|prohibited_content|recitation|blocklist|spii|sensitive|guardrail_intervened"
)
_BROKEN_OFF = re.compile(r"error|abort|insufficient_system_resource|schema_enforcement_failed")
_REFUSED_WITH_ERROR = re.compile(
    r"content_?filter|content[_ ]?(filtering |management )?policy|ResponsibleAIPolicy|\b(bio|cyber)_policy"
    r"|invalid_prompt|flagged_input|(input|prompt|content) (was|has been) flagged|Request blocked: prompt"
    r"|PROHIBITED_CONTENT|data_inspection_failed|Content Exists Risk|['\"]refusal['\"]",
    re.IGNORECASE,
)
_CUT_WITH_ERROR = re.compile(r"max_tokens or model output limit was reached")


def ended(reply: Reply, *reasons: str | None) -> Reply:
    """Give a reply the finish that its reason stands for. A router may add the reason that it was given itself."""
    reason, *_ = known = [(each or "").strip().lower() for each in reasons]
    if filtered := next(filter(_FILTERED.fullmatch, known), None):
        return replace(reply, finish="refusal", reason=reply.reason or filtered)
    if reply.finish == "refusal":
        return reply
    if any(map(_CUT_OFF.fullmatch, known)):
        return replace(reply, finish="length")
    if _BROKEN_OFF.fullmatch(reason):
        raise Transient(f"the server broke its reply off ({reason})", billed=reply)
    if reason and not _FINISHED.fullmatch(reason):
        raise CallFailed(f"the reply ended for a reason that is not known here ({reason[:60]})", billed=reply)
    if (reply.text is None and not reply.reasoning) or not (reason or (reply.text or "").strip()):
        raise Transient("the reply has no content, and no reason for that", billed=reply)
    return reply


def reply_in_error(status: int, body: object) -> Reply | None:
    """Some refusals and cut-offs come as errors. Asking again would only bring the same."""
    if status in (400, 403, 422) and _CUT_WITH_ERROR.search(str(body)):
        return Reply(finish="length")
    if status in (400, 403, 422, 451) and _REFUSED_WITH_ERROR.search(str(body)):
        return Reply(finish="refusal", reason=one_line(error_message(body))[:300])
    return None


def error_message(body: object) -> str:
    """With the cause that a router passes on from the provider behind it."""
    if not isinstance(body, dict) or not (inner := body.get("message") or body.get("error")):
        return str(body)
    raw = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
    return error_message(inner) + (f": {raw if isinstance(raw, str) else json.dumps(raw)}" if raw else "")


def error_status(body: object, otherwise: int) -> int:
    """The status that an error names itself, as one inside a 200 or in a batch does."""
    error = body.get("error", body) if isinstance(body, dict) else None
    code = str(error.get("code")) if isinstance(error, dict) else ""
    return int(code) if re.fullmatch(r"[45]\d\d", code) else otherwise


def require_whole_prompt(request: Request, reply: Reply) -> Reply:
    """Ollama cuts a long prompt to its context, or to half of that, and says so only in its count of tokens.

    A prompt has more tokens than words. Lower counts are also given by servers that leave their cache out, so a count
    must be large, or the size of a usual context, to be taken for a cut.
    """
    if (read := reply.input_tokens or 0) >= 250:
        text = " ".join(message["content"] for message in request.messages)
        is_context = any(abs(read - 2**power) <= 4 for power in range(8, 21))
        least = len(re.findall(r"\w+|[.,?!]+" if is_context else r"\S+", text))
        if read < least and (is_context or read >= 1500):
            raise CallFailed(
                f"the server read only {read:,} tokens of a prompt that has at least {least:,}, so raise its context "
                "(for Ollama, OLLAMA_CONTEXT_LENGTH)",
                billed=reply,
            )
    return reply
