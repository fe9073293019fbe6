"""The `sylar feed` stage."""

from serendip.stages.job import Job
from serendip.sylar.feed.pipeline import feed
from serendip.sylar.reading.social import read_friendships, read_interactions, read_posts
from serendip.sylar.stages.inputs import StageInputs
from serendip.wording import counted


def run(job: Job) -> None:
    inputs = StageInputs(job, "feed_rejects")
    posts, friendships = inputs.needed("posts", read_posts), inputs.needed("friendships", read_friendships)
    interactions = inputs.optional("interactions", read_interactions)
    found = feed(
        posts,
        friendships,
        job.settings.feed,
        job.keep,
        interactions=interactions,
        profiles=job.used("profiles"),
        as_of=job.settings.as_of,
        geotag=job.settings.geotag,
    )
    inputs.write_rejects()
    job.write("relevant_locations", found.locations)
    job.write("feed", found.feed)
    for note in found.notes:
        job.say(note)
    if interactions is not None and (stray := interactions.join(posts, "post_id", "anti").count()):
        job.say(f"The posts lack the post_id of {counted(stray, 'interaction')}.")
    if not job.counts["feed"]:
        job.say(
            "No user has a feed. Check feed.days and as_of, and that authors and friends have the same ids."
        )
