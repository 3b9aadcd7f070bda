"""Random scripts for programs/interpreter.c, with what the rules of a profile say that they must record."""

import random
from collections import Counter, defaultdict

ANY, NOBODY, NO_PEER = -1, -2, -1
REDUCTIONS = ["Reduce", "Allreduce", "Scan", "Exscan", "Reduce_scatter", "Reduce_scatter_block"]
ROOTED = ["Bcast", "Reduce", "Gather", "Gatherv", "Scatter", "Scatterv"]
UNEVEN = ["Gatherv", "Scatterv", "Allgatherv", "Reduce_scatter"]
EXCHANGES = ["Alltoallv", "Alltoallw"]
COLLECTIVES = sorted({*REDUCTIONS, *ROOTED, *UNEVEN, *EXCHANGES, "Barrier", "Allgather", "Alltoall"})
COMPLETIONS = [verb + which for verb in ("Wait", "Test") for which in ("", "any", "all", "some")]
# How often these are called depends on timing, or on the interpreter.
UNMODELLED = {f"MPI_{name}" for name in [*COMPLETIONS, "Init", "Finalize", "Pcontrol"]}


class Program:
    def __init__(self, seed, ranks, length):
        self.random = random.Random(seed)
        self.world = list(range(ranks))
        self.scripts = [[] for _ in self.world]
        self.regions = [[] for _ in self.world]
        self.paused = set()
        self.groups = [[self.world] for _ in range(4)]
        self.type_sizes = [1, 4, 8, 2]
        self.tag = 0
        self.rows = Counter()  # calls by rank, region, call, peer and size
        self.messages = defaultdict(list)  # sizes by direction, rank, region and peer
        self.written = Counter()
        moves = [self.exchange, self.collective, self.change_region, self.split, self.retype, self.write, self.pause]
        for move in self.random.choices(moves, [5, 8, 3, 1, 1, 1, 1], k=length):
            move()

    def say(self, rank, word, form=0, comm=0, peer=0, count=0, kind=0, counts=()):
        numbers = [form, comm, peer, count, kind, *[*counts, 0, 0, 0][:3]]
        self.scripts[rank].append(" ".join(map(str, [word, *numbers])))

    def region(self, rank):
        return "/".join(f"r{label}" for label in self.regions[rank]) or "ipm_noregion"

    def record(self, rank, call, peer=NO_PEER, size=0, direction=None):
        if rank in self.paused:
            return
        self.rows[rank, self.region(rank), call, peer, size] += 1
        if direction and peer != NOBODY:
            self.messages[direction, rank, self.region(rank), peer].append(size)

    def change_region(self):
        rank = self.random.choice(self.world)
        if rank in self.paused:
            return
        if self.regions[rank] and self.random.random() < 0.55:
            self.say(rank, "leave", self.regions[rank].pop())
        else:
            self.regions[rank].append(self.random.randrange(3))
            self.say(rank, "enter", self.regions[rank][-1])

    def pause(self):
        rank = min(self.paused, default=self.random.choice(self.world))
        self.say(rank, "resume" if rank in self.paused else "pause")
        self.paused ^= {rank}

    def split(self):
        comm = self.random.randrange(1, 4)
        order = self.random.sample(self.world, len(self.world))
        colours = {rank: int(self.random.random() < 0.2) for rank in order}
        self.groups[comm] = [[rank for rank in order if colours[rank] == colour] for colour in set(colours.values())]
        for rank in self.world:
            self.say(rank, "Comm_split", colours[rank], comm, order.index(rank))
            self.record(rank, "MPI_Comm_free")
            self.record(rank, "MPI_Comm_split")

    def retype(self):
        shorts = self.random.randint(1, 5)
        self.type_sizes[3] = 2 * shorts
        for rank in self.world:
            self.say(rank, "Type_vector", count=shorts)
            for call in ("free", "vector", "commit"):
                self.record(rank, f"MPI_Type_{call}")

    def write(self):
        rank, file, size = self.random.choice(self.world), self.random.randrange(5), self.random.randint(1, 999)
        self.say(rank, "write", file, count=size)
        for call in ("open", "write", "close"):
            self.record(rank, call, size=size if call == "write" else 0)
        if rank not in self.paused:
            self.written[rank, f"f{file}"] += size

    def pick_group(self):
        comm = self.random.randrange(4)
        return comm, self.random.choice(self.groups[comm])

    def exchange(self):
        """No send blocks, and all come before the receives, so that nothing can deadlock."""
        messages = []
        for _ in range(self.random.randint(1, 20)):
            comm, group = self.pick_group()
            self.tag += 1
            ends = self.random.choices([*group * 4, NOBODY], k=2)
            messages.append((comm, group, *ends, self.random.randrange(40), self.random.randrange(4), self.tag))
        for message in messages:
            self.send(*message)
        for message in self.random.sample(messages, len(messages)):
            self.receive(*message)
        self.change_region()
        for rank in self.world:
            self.say(rank, self.random.choice(COMPLETIONS), self.random.randrange(2))

    def send(self, comm, group, source, dest, count, kind, tag):
        if source == NOBODY:
            return
        word = self.random.choice(["Bsend", "Isend", "Ibsend", "Issend", "Bsend_init"])
        peer, size = (NOBODY, 0) if dest == NOBODY else (group.index(dest), count * self.type_sizes[kind])
        self.say(source, word, 0, comm, peer, count, kind, [tag])
        self.record(source, f"MPI_{word}", dest, size, "traffic")
        if word == "Bsend_init":
            self.record(source, "MPI_Start")
            self.record(source, "MPI_Request_free")

    def receive(self, comm, group, source, dest, count, kind, tag):
        if dest == NOBODY:
            return
        word = self.random.choice(["Recv", "Irecv", "Irecv", "Mrecv", "Imrecv"])
        peer = NOBODY if source == NOBODY else self.random.choice([ANY, group.index(source)])
        self.say(dest, word, 0, comm, peer, count + self.random.randrange(9), kind, [tag])
        if word in ("Mrecv", "Imrecv"):
            self.record(dest, "MPI_Mprobe", NO_PEER if peer == ANY else source)
        self.record(dest, f"MPI_{word}", source, 0 if source == NOBODY else count * self.type_sizes[kind], "received")

    def collective(self):
        comm, group = self.pick_group()
        word = self.random.choice(COLLECTIVES)
        kind = self.random.randrange(3 if word in REDUCTIONS else 4)
        root, is_nonblocking, is_in_place = self.random.choice(group), *self.random.choices([0, 1], k=2)
        if word == "Reduce" or len(group) == 1:
            is_in_place = 0  # the MPIs have faults of their own here
        even, uneven = self.random.randrange(20), [self.random.randint(1, 20) for _ in group]
        for own, rank in enumerate(group):
            counts = [uneven[own] + other for other in uneven] if word in EXCHANGES else uneven
            count = sum(counts) if word in EXCHANGES else uneven[own] if word in UNEVEN else even
            form = is_nonblocking + 2 * (is_in_place and (word not in ROOTED or rank == root))
            self.say(rank, word, form, comm, group.index(root), count, kind, counts)
            size = 0 if word == "Barrier" else count * self.type_sizes[kind]
            call = f"MPI_I{word.lower()}" if is_nonblocking else f"MPI_{word}"
            self.record(rank, call, root if word in ROOTED else NO_PEER, size)
