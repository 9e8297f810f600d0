"""All that the trained model reads: a line about what went before, and the request."""

from typing import NamedTuple

BEGIN, END = "<|im_start|>", "<|im_end|>"
_LONGEST_CALL, _LONGEST_LABEL = 70, 40


class Before(NamedTuple):
    call: str = ""  # the latest, in shorthand
    is_open: bool = False  # whether that call is waiting for the answer to a question
    selected: str = ""  # the label of what is selected

    @property
    def line(self) -> str:
        call = self.call if len(self.call) <= _LONGEST_CALL else self.call[:_LONGEST_CALL].rpartition(";")[0]
        parts = [
            call and f"{'asked' if self.is_open else 'did'} {call}",
            self.selected and f"selected {self.selected[:_LONGEST_LABEL]}",
        ]
        return " | ".join(filter(None, parts))


def prompt_for(request: str, before: Before) -> str:
    lines = (" ".join(each.replace("<", "< ").split()) for each in (before.line, request))  # so, no special token
    return BEGIN + "\n".join(f" {line}" for line in lines if line) + END


def reply_of(lines: list[str]) -> str:
    return "\n".join(f" {line}" for line in lines) + END
