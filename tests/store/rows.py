"""Two servers' worth of places, and short ways to fill and read a store."""

from bot.store import changes as ch
from bot.store.records import Place
from bot.store.schema import metadata

# As large as Discord's ids, so that a 32-bit column would show. The servers are on shards 0 and 1 of 2.
BASE = 2**60
GUILD, OTHER_GUILD = BASE, BASE + 2**22
AUTHOR, BYSTANDER = BASE + 5, BASE + 6
CHANNEL = Place(BASE + 10, GUILD, BASE + 10)
THREAD = Place(BASE + 11, GUILD, CHANNEL.id, CHANNEL.id)
ELSEWHERE = Place(BASE + 12, OTHER_GUILD, BASE + 12)


def heard(number, content, *, place=CHANNEL, author=AUTHOR, version=ch.ORIGINAL):
    return ch.Heard(place, BASE + number, author, content, version)


def texts(store, place=CHANNEL):
    return [message.content for batch in store.messages(place.channel) for message in batch]


def every_row(store):
    with store.reading() as connection:
        return {table.name: sorted(connection.execute(table.select())) for table in metadata.sorted_tables}
