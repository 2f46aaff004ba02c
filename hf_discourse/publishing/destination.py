"""Sending files to a Hub repository in one commit, so that a failure changes nothing there."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from huggingface_hub import CommitOperationAdd, HfApi, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from hf_discourse.errors import DiscourseError, first_line
from hf_discourse.storage.hub_errors import LOG_IN, explained


@dataclass
class Destination:
    repo_id: str
    kind: str = "model"
    private: bool = False
    token: str | None = field(default=None, repr=False)
    branch: str | None = None

    def __post_init__(self) -> None:
        try:
            validate_repo_id(self.repo_id)
        except HFValidationError:
            raise DiscourseError(
                f"{self.repo_id!r} is not a repository id such as USER/NAME"
            ) from None

    def check_token(self) -> str:
        if not (token := self.token or get_token()):
            raise DiscourseError(f"publishing needs a Hub token with write access; {LOG_IN}")
        return token

    @property
    def api(self) -> HfApi:
        return HfApi(token=self.check_token())

    def open(self) -> None:
        """Create the repository if need be, and make sure that it is private when it must be."""
        with self.explaining():
            url = self.api.create_repo(
                self.repo_id, repo_type=self.kind, private=self.private or None, exist_ok=True
            )
            self.repo_id = url.repo_id
            # Creating an existing repository leaves it as public as it was.
            if self.private and not self.api.repo_info(self.repo_id, repo_type=self.kind).private:
                raise DiscourseError(
                    f"{self.repo_id} already exists and is public, so nothing was sent; "
                    "make it private on the Hub, or choose another name"
                )
            if self.branch:
                self.api.create_branch(
                    self.repo_id, branch=self.branch, repo_type=self.kind, exist_ok=True
                )

    def commit(self, files: Mapping[str, Path], message: str, parent: str | None = None) -> str:
        """Returns the commit's address."""
        try:
            with self.explaining():
                commit = self.api.create_commit(
                    self.repo_id,
                    [CommitOperationAdd(name, path) for name, path in files.items()],
                    commit_message=message,
                    repo_type=self.kind,
                    revision=self.branch,
                    parent_commit=parent,
                )
        except (RuntimeError, ValueError) as error:  # a failed transfer, or a card that is refused
            cause = first_line(error).replace(str(self.api.token), "***")
            raise DiscourseError(f"{self.repo_id} was not published: {cause}") from None
        return commit.commit_url

    def explaining(self) -> AbstractContextManager[None]:
        return explained(f"{self.repo_id} was not published", "it is safe to run this again")


def listing(files: Mapping[str, Path]) -> str:
    return "\n".join(f"{path.stat().st_size:>15,}  {name}" for name, path in sorted(files.items()))
