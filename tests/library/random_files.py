"""Random file I/O for one thread of a random program. The model keeps each file's contents."""

import re

TEXT_BYTES = 9000


def text_of(rank):
    """As in programs/interpreter/main.c."""
    return bytes(10 if at % 61 == 60 else 32 if at % 7 == 6 else 97 + (at + rank) % 26 for at in range(TEXT_BYTES))


class Files:
    def __init__(self, program, rank, lane):
        self.program, self.random, self.rank, self.lane = program, program.random, rank, lane
        self.text = text_of(rank)
        self.contents = {}

    def name(self, file):
        return f"f{self.rank}.{self.lane}.{file}"

    def size(self):
        return self.random.randint(1, self.random.choice([9, 200, TEXT_BYTES]))

    def step(self, word, file=0, peer=0, count=0, kind=0, call=None, read=0, written=0):
        self.program.say(self.rank, word, file, peer=peer, count=count, kind=kind)
        self.record(call or word, file, read, written)

    def record(self, call, file, read=0, written=0):
        self.program.record(self.rank, call, size=read + written)
        self.program.record_file(self.rank, self.name(file), read, written)

    def put(self, file, at, size):
        self.contents[file] = self.contents[file].ljust(at, b"\0")
        self.contents[file][at : at + size] = self.text[:size]

    def use_descriptor(self):
        """Writes fail if it is read-only, and so does opening a missing file in that way."""
        file, is_read_only, position = self.random.randrange(4), self.random.random() < 0.25, 0
        self.step("open", file, kind=int(is_read_only))
        if is_read_only and file not in self.contents:
            return
        self.contents.setdefault(file, bytearray())
        words = ["write", "writev", "pwrite", "read", "readv", "pread", "lseek", "ftruncate", "sendfile", "dup"]
        for word in self.random.choices(words, k=self.random.randrange(9)):
            size, offset, moved = self.size(), self.size() - 1, 0
            at = offset if word[0] == "p" else position
            if "write" in word:
                if not is_read_only:
                    self.put(file, at, moved := size)
                self.step(word, file, offset, size, written=moved)
            elif "read" in word:
                self.step(word, file, offset, size, read=(moved := len(self.contents[file][at : at + size])))
            elif word == "sendfile":
                moved = self.copy(file, at, size)
            else:
                self.step(word, file, offset, call="close" if word == "dup" else word)
            if word == "ftruncate" and not is_read_only:
                self.contents[file] = self.contents[file][:offset].ljust(offset, b"\0")
            position = offset if word == "lseek" else position if word[0] == "p" else position + moved
        self.step("close", file)

    def copy(self, file, at, size):
        target = (file + 1) % 4
        self.contents[target] = self.contents[file][at : at + size]
        moved = len(self.contents[target])
        self.record("open", target)
        self.step("sendfile", target, target, size, written=moved)
        self.program.record_file(self.rank, self.name(file), moved, 0)
        self.record("close", target)
        return moved

    def use_stream(self):
        file, is_read_only = self.random.randrange(4), self.random.random() < 0.4
        self.step("fopen", file, kind=int(is_read_only))
        if is_read_only and file not in self.contents:
            return
        if not is_read_only:
            self.write_stream(file)
        self.read_stream(file, 0 if is_read_only else self.seek(file))
        self.read_stream(file, self.seek(file))
        self.step("fclose", file)

    def seek(self, file):
        position = self.random.randint(0, len(self.contents[file]))
        self.step("fseek", file, position)
        return position

    def write_stream(self, file):
        self.contents[file] = bytearray()
        for word in self.random.choices(["fwrite", "fprintf", "fputc", "putc", "fflush"], k=self.random.randrange(9)):
            size = {"fputc": 1, "fflush": 0}.get(word, self.size())
            self.contents[file] += self.text[:size]
            self.step(word, file, count=size, written=size)

    def read_stream(self, file, position):
        """A byte counts when it is first taken, however often it is put back."""
        counted = position
        words = ["fread", "fgets", "fscanf", "fgetc", "ungetc", "getc"]
        for word in self.random.choices(words, k=self.random.randrange(9)):
            size, rest = self.size(), self.contents[file][position:]
            wanted = {
                "fread": size // 3 * 3,
                "fgets": min(size, rest.find(b"\n") + 1 or size),
                "fscanf": re.match(rb"\s*\S{0,20}", rest).end(),
                "getc": size,
            }.get(word, 1)
            end = position + min(wanted, len(rest))
            self.step(word, file, count=size, call="fgetc" if word == "ungetc" else word, read=max(0, end - counted))
            counted = max(counted, end)
            position = position if word == "ungetc" else end

    def use_name(self):
        """It may be missing."""
        word, (file, other) = self.random.choice(["unlink", "rename"]), self.random.sample(range(4), 2)
        self.step(word, file, other)
        if (content := self.contents.pop(file, None)) is not None and word == "rename":
            self.contents[other] = content

    def use_mpi(self):
        file, at, size = self.random.randrange(4), self.size(), self.size()
        self.contents.setdefault(file, bytearray())
        self.put(file, at, size)
        self.step("File", file, at, size, call="MPI_File_open")
        self.record("MPI_File_write_at", file, written=size)
        self.record("MPI_File_read_at", file, read=size)
        self.record("MPI_File_close", file)
