"""One action on several works at once."""

from typing import Annotated, Literal, assert_never

from fastapi import APIRouter, Form, Response

from serialist.library.background import job_actions
from serialist.library.reading import places, shelf
from serialist.library.works import following, shelves
from serialist.model.errors import InputError
from serialist.model.text import counted
from serialist.web.middleware.access import Background, Reader
from serialist.web.views.parameters import Text
from serialist.web.views.rendering import own_path, redirect

router = APIRouter()
Action = Literal["shelve", "unshelve", "check", "read", "queue", "follow", "unfollow", "remove"]


@router.post("/several")
def act(
    context: Reader,
    jobs: Background,
    action: Annotated[Action, Form()],
    work: Annotated[list[str] | None, Form()] = None,
    name: Annotated[str, Form(alias="shelf")] = "",
    back: Text = "/",
) -> Response:
    found = [each for each in shelf.titles(context) if each.id in (work or ())]
    if not found:
        raise InputError("Select at least one work first.")
    ids, them = [each.id for each in found], counted(len(found), "work")
    match action:
        case "shelve":
            done = f"Put {them} on {shelves.add(context, name, ids)[0]}."
        case "unshelve":
            done = f"Took {them} off {shelves.remove(context, name, ids)[0]}."
        case "check":
            jobs.check_all(context, found)
            done = ""
        case "read":
            places.mark_read(context, ids)
            done = f"Marked {them} as read."
        case "queue":
            places.set_queue(context, [*(each.id for each in places.queue(context)), *ids])
            done = f"Added {them} to the queue."
        case "follow":
            following.follow_all(context, ids, [])
            done = f"Following {them}."
        case "unfollow":
            following.unfollow(context, ids)
            done = f"Unfollowed {them}."
        case "remove":
            job_actions.remove(context, jobs, found)
            done = f"Removed {them}. You can restore them from the trash, under More."
        case _:
            assert_never(action)
    return redirect(own_path(back), done)
