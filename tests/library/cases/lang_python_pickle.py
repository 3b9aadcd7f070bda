# A Python object travels as its pickle, and mpi4py receives it through a matched probe.
# stdout: 4 objects of 1018 bytes each, intact: True.
# expect: call=MPI_Send rank=0 peer=1 count=3 bytes=3054
# expect: call=MPI_Isend rank=0 peer=1 count=1 bytes=1018
# expect: call=MPI_Mrecv rank=1 peer=0 count=3 bytes=3054
# expect: call=MPI_Irecv rank=1 peer=0 count=1 bytes=1018
# expect: call=traffic rank=0 peer=1 count=4 bytes=4072
# expect: call=traffic rank=1 count=0
import mpi4py

mpi4py.rc.recv_mprobe = True
from mpi4py import MPI  # noqa: E402

MPI.pickle.PROTOCOL = 4  # fixes the length of the pickle
world = MPI.COMM_WORLD
message = b"x" * 1000

if world.rank == 0:
    for _ in range(3):
        world.send(message, dest=1)
    world.isend(message, dest=1).wait()
else:
    received = [world.recv(source=MPI.ANY_SOURCE) for _ in range(3)]
    received.append(world.irecv(source=MPI.ANY_SOURCE).wait())  # into a far larger buffer
    length = len(MPI.pickle.dumps(message))
    print(f"{len(received)} objects of {length} bytes each, intact: {received == [message] * 4}.")
