"""What the web app uses on a shared server, in place of one person's password and downloads."""

from serialist.library.auth.passwords import Accounts
from serialist.library.background.jobs import Jobs
from serialist.library.context import Context
from serialist.library.server.accounts import SharedAccounts
from serialist.library.server.jobs import SharedJobs, review_waits


def shared_services(context: Context) -> tuple[Accounts, Jobs]:
    review_waits(context)
    jobs = SharedJobs()
    if context.database.path:
        jobs.run_here(context)
    return SharedAccounts(context), jobs
