"""Random scripts for programs/interpreter/, with what the rules of a profile say that they must record."""

import random
from collections import Counter, defaultdict
from functools import partial

from library.random_files import Files

ANY, NOBODY, NO_PEER = -1, -2, -1
REDUCTIONS = ["Reduce", "Allreduce", "Scan", "Exscan", "Reduce_scatter", "Reduce_scatter_block"]
ROOTED = ["Bcast", "Reduce", "Gather", "Gatherv", "Scatter", "Scatterv"]
UNEVEN = ["Gatherv", "Scatterv", "Allgatherv", "Reduce_scatter"]
EXCHANGES = ["Alltoallv", "Alltoallw"]
COLLECTIVES = sorted({*REDUCTIONS, *ROOTED, *UNEVEN, *EXCHANGES, "Barrier", "Allgather", "Alltoall"})
COMPLETIONS = [verb + which for verb in ("Wait", "Test") for which in ("", "any", "all", "some")]
# How often these are called depends on timing, or on the interpreter.
UNMODELLED = {f"MPI_{name}" for name in [*COMPLETIONS, "Init_thread", "Finalize", "Pcontrol"]}
# Inlined calls count by runs, and the alarms' handler by the clock. Their files' totals are checked.
UNMODELLED |= {"getc", "putc", "pwritev"}
FAILURES = {"rank": "Send", "type": "Send", "count": "Recv", "tag": "Isend", "root": "Bcast", "operation": "Allreduce"}
LANES = range(3)
FORKED, FORKED_TO_EXIT, VFORKED, SPAWNED = range(4)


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
        self.moved = Counter()  # bytes by rank, file and direction
        self.files = {(rank, lane): Files(self, rank, lane) for rank in self.world for lane in LANES}
        self.lane = 0
        self.has_threads = self.has_alarms = False
        self.move(length)

    def move(self, times):
        """While there are threads or alarms, nothing may change what they would record."""
        moves = {self.exchange: 5, self.collective: 8, self.split: 1, self.retype: 1, self.act_alone: 12, self.ring: 1}
        if not self.has_threads:
            moves |= {self.change_region: 3, self.run_threads: 1}
        if not self.has_threads and not self.has_alarms:
            moves |= {self.pause: 1, self.sound_alarms: 1}
        for move in self.random.choices(list(moves), list(moves.values()), k=times):
            move()

    def say(self, rank, word, form=0, comm=0, peer=0, count=0, kind=0, counts=()):
        numbers = [form, comm, peer, count, kind, *[*counts, 0, 0, 0][:3]]
        self.scripts[rank].append(" ".join(map(str, [word, *numbers])))

    def region(self, rank):
        return "/".join(f"r{label}" for label in self.regions[rank]) or "ipm_noregion"

    def record(self, rank, call, peer=NO_PEER, size=0, direction=None):
        if rank in self.paused:
            return
        if call not in UNMODELLED:
            self.rows[rank, self.region(rank), call, peer, size] += 1
        if direction and peer != NOBODY:
            self.messages[direction, rank, self.region(rank), peer].append(size)

    def record_file(self, rank, name, read, written):
        if rank not in self.paused:
            self.moved[rank, name, "bytes_read"] += read
            self.moved[rank, name, "bytes_written"] += written

    def change_region(self):
        rank = self.random.choice(self.world)
        if rank in self.paused or self.has_threads:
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

    def run_threads(self):
        self.has_threads = True
        lanes = LANES[1 : self.random.randint(2, len(LANES))]
        for self.lane in lanes:
            self.script_thread()
        self.lane = 0
        self.move(self.random.randrange(5))
        for rank in self.world:
            for lane in lanes:
                self.say(rank, "join", lane)
        self.has_threads = False

    def script_thread(self):
        """It may enter a region of its own, which it need not leave."""
        starts = [len(script) for script in self.scripts]
        in_region = [rank for rank in self.world if rank not in self.paused and self.random.random() < 0.4]
        for rank in in_region:
            self.regions[rank].append(5 + self.lane)
            self.say(rank, "enter", 5 + self.lane)
        for move in self.random.choices([self.act_alone, self.ring], [12, 1], k=self.random.randint(1, 12)):
            move()
        for rank in in_region:
            label = self.regions[rank].pop()
            if self.random.random() < 0.7:
                self.say(rank, "leave", label)
        for rank, script, start in zip(self.world, self.scripts, starts, strict=True):
            self.say(rank, "thread", self.lane, count=len(script) - start)
            script.insert(start, script.pop())

    def sound_alarms(self):
        recording = [rank for rank in self.world if rank not in self.paused]
        self.has_alarms = True
        for rank in recording:
            self.say(rank, "alarms", count=self.random.randint(20, 300))
        self.move(self.random.randint(1, 12))
        for rank in recording:
            self.say(rank, "alarms", count=0)
        self.has_alarms = False

    def act_alone(self):
        rank = self.random.choice(self.world)
        files = self.files[rank, self.lane]
        actions = {files.use_descriptor: 6, files.use_stream: 6, files.use_name: 2, files.use_mpi: int(not self.lane)}
        for action, weight in {self.fail: 4, self.fork: 1, self.load: 2, self.look_up: 1, self.signal: 2}.items():
            actions[partial(action, rank)] = weight
        self.random.choices(list(actions), list(actions.values()))[0]()

    def fail(self, rank):
        fault, call = self.random.choice(list(FAILURES.items()))
        self.say(rank, f"bad_{fault}", count=self.random.randint(1, 99))
        self.record(rank, f"MPI_{call}", rank if fault in ("type", "count", "tag") else NO_PEER)
        self.record(rank, "MPI_Error_class")

    def fork(self, rank):
        """A child that calls exit would flush the streams of other threads."""
        form = self.random.choice([FORKED, VFORKED, SPAWNED, FORKED if self.has_threads else FORKED_TO_EXIT])
        self.say(rank, "fork", form, count=self.random.randrange(50))

    def load(self, rank):
        size = self.random.randrange(999)
        self.say(rank, "dlopen", self.random.randrange(4), count=size)
        self.record(rank, "MPI_Type_size")
        self.record_sendrecv(rank, rank, rank, size)

    def look_up(self, rank):
        self.say(rank, "dlsym", self.random.randrange(2))
        self.record(rank, "MPI_Comm_size")

    def signal(self, rank):
        size = self.random.randint(1, 99)
        self.say(rank, "raise", count=size)
        self.record(rank, "write", size=size)
        self.record_file(rank, f"raised.{rank}", 0, size)

    def ring(self):
        size = self.random.randrange(9000)
        for rank in self.world:
            self.say(rank, "ring", count=size)
            self.record_sendrecv(rank, self.world[rank - 1], (rank + 1) % len(self.world), size)

    def record_sendrecv(self, rank, source, dest, size):
        self.record(rank, "MPI_Sendrecv", dest, size, "traffic")
        if rank not in self.paused:
            self.messages["received", rank, self.region(rank), source].append(size)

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
