"""The jobs of the day, and what is right for each."""

from dataclasses import dataclass

OPEN_MPI, MPICH = "/opt/jobs/job-openmpi", "/opt/jobs/job-mpich"
PMIX, PMI2 = "srun --mpi=pmix", "srun --mpi=pmi2"
# The MPIs must use TCP between the nodes, and give way on a machine with fewer cores than ranks.
SETTINGS = {
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader,tcp",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "FI_PROVIDER": "tcp",
    "MPIR_CVAR_CH4_NETMOD": "ofi",
}
WITH_SETTINGS = "/usr/bin/env " + " ".join(f"{name}={value}" for name, value in SETTINGS.items())


@dataclass(frozen=True)
class Job:
    name: str
    options: str
    script: str
    output: str = "sum 3\n"  # of each task, for an array
    runs: int = 1  # in the store
    state: str = "COMPLETED"
    status: str | None = "0:0"  # None where Slurm's own kill decides it
    is_all_mpi: bool = True  # its one run fills its allocation, so that its own hours are the charge

    @property
    def dies(self):
        return self.status is None


def dead(name, options, script, state, **more):
    return Job(name, options, script, state=state, status=None, **more)


OK, MPICH_OK = f"{PMIX} {OPEN_MPI} ok", f"{PMI2} {MPICH} ok"
# The PMIx plug-in of Slurm 22.05 fails where the components' nodes are not in order, also without IPM.
FIRST = "-n1 -w node1"
SIX, TEN = "sum 6\n", "sum 10\n"
# These start first, and the test looks at them or ends them.
HUNG = (
    dead("out-of-time", "-N2 -n2 -t1", f"{PMIX} {OPEN_MPI} hang", "TIMEOUT"),
    dead("cancelled", "-N3 -n3", f"{PMIX} {OPEN_MPI} hang", "CANCELLED", output=SIX),
    dead("cancelled-mpich", "-N2 -n2", f"{PMI2} {MPICH} hang", "CANCELLED"),
    dead(
        "cancelled-ipm-run", "-N2 -n2", f"ipm run -- {PMIX} {OPEN_MPI} hang 2> /dev/null", "CANCELLED", is_all_mpi=False
    ),
)
USUAL = (
    Job("pmix", "-N2 -n2", OK),
    Job("pmix-one-node", "-N1 -n2 -p debug", OK),
    Job("pmix-three-nodes", "-N3 -n3", OK, SIX),
    Job("pmi2", "-N2 -n2", MPICH_OK),
    Job("pmi2-four", "-N2 -n4", MPICH_OK, TEN),
    Job("mpiexec-openmpi", "-N2 -n2", f"mpiexec.openmpi {OPEN_MPI} ok"),
    Job("mpiexec-mpich", "-N2 -n2", f"/opt/mpich/bin/mpiexec {MPICH} ok"),
    Job("array", "-N1 -n2 --array=1-6", OK),
    Job("array-mpich", "-N2 -n2 --array=1-4", MPICH_OK),
    Job("steps", "-N2 -n2", f"{OK}; {MPICH_OK}; {OK} 2", "sum 3\n" * 3, runs=3, is_all_mpi=False),
    Job("heterogeneous", f"{FIRST} : -n2 -w node2", f"{OK} : {OPEN_MPI} ok", SIX),
    Job("heterogeneous-apart", "-n2 : -n2", f"{OK.replace('srun', 'srun --het-group=1')}", is_all_mpi=False),
    Job("export-none", "-N2 -n2 --export=NONE", f"/usr/bin/{PMIX} {WITH_SETTINGS} {OPEN_MPI} ok"),
    Job("purged", "-N2 -n2", f"unset LD_PRELOAD IPM_LOGDIR IPM_LOG_BY_DATE IPM_SPOOL IPM_REPORT; {OK}"),
    Job("part-export-none", f"{FIRST} : -n1 -w node2", f"{OK} : --export=NONE {WITH_SETTINGS} {OPEN_MPI} ok"),
    Job("half-loaded", f"{FIRST} : -n1 -w node2", f"{OK} : env -u LD_PRELOAD {OPEN_MPI} ok", is_all_mpi=False),
    Job("idle-cores", "-N1 -n2 -c2", f"{OK} 3".replace("srun", "srun -c2")),
    Job("threads-unused", "-N1 -n2", f"OMP_NUM_THREADS=64 {OK}"),
    Job("gpus", "-N2 -n2 --gres=gpu:2", OK),
    Job("secret", "-N1 -n2", f"{OK} 1 --token=hunter2"),
    Job("fails", "-N2 -n2", f"{PMIX} {OPEN_MPI} fail 2> /dev/null", state="FAILED", status="3:0"),
    Job("mostly-script", "-N1 -n2", f"sleep 6; {OK}", is_all_mpi=False),
    dead("aborts", "-N2 -n2", f"{PMIX} -K {OPEN_MPI} abort", "FAILED"),
    dead("killed-rank", "-N2 -n2", f"{PMI2} -K {MPICH} kill", "FAILED"),
    dead("dies-and-goes-on", "-N2 -n2", f"{PMIX} -K {OPEN_MPI} kill; sleep 20", "COMPLETED", is_all_mpi=False),
    dead(
        "heterogeneous-dies",
        f"{FIRST} : -n1 -w node2",
        f"{PMIX} -K {OPEN_MPI} kill : {OPEN_MPI} kill; exit 1",
        "FAILED",
    ),
    dead(
        "mpiexec-retries",
        "-N1 -n2",
        f"mpiexec.openmpi {OPEN_MPI} kill; sleep 10; {OK}",
        "COMPLETED",
        output="sum 3\n" * 2,
        runs=2,
        is_all_mpi=False,
    ),
    dead("out-of-memory", "-N1 -n2 --mem=200", f"{PMIX} {OPEN_MPI} grow", "FAILED OUT_OF_MEMORY"),
    Job("no-mpi", "-N2 -n2", "srun echo plain", "plain\nplain\n", runs=0),
    Job("no-mpi-fails", "-n1", "exit 9", "", runs=0, state="FAILED", status="9:0"),
    Job("musl", "-n1", "/opt/jobs/musl; srun /opt/jobs/musl", "started\n" * 2, runs=0),
    Job("32-bit", "-n1", "/opt/jobs/32-bit; srun /opt/jobs/32-bit", "started\n" * 2, runs=0),
    Job("opts-out", "-N2 -n2", f"export IPM_DISABLE=yes; {OK}", runs=0),
    Job("excluded-program", "-N2 -n2", f"{PMIX} /opt/jobs/licensed ok", runs=0),
    Job(
        "litters",
        "-n1",
        'cd "$IPM_SPOOL"; mkdir /dev/shm/ipm-1.0.spool ipm-2.0.spool; mkfifo ipm-3.0.spool; '
        "ln -s /etc/slurm/munge.key ipm-4.0.spool; chmod 0 ipm-2.0.spool",
        "",
        runs=0,
    ),
)
# While node3 lacks /opt/ipm.
UNMOUNTED = (
    Job("unmounted-pmix", "-w node1,node3 -n2", OK, is_all_mpi=False),
    Job("unmounted-pmi2", "-w node2,node3 -n2", MPICH_OK, is_all_mpi=False),
    Job("unmounted-only", "-w node3 -n2", OK, runs=0),
    dead("unmounted-dies", "-w node1,node3 -n2", f"{PMIX} -K {OPEN_MPI} kill", "FAILED", is_all_mpi=False),
)
CRASHED = dead("crashed-node", "-w node1,node3 -n2", f"{PMIX} {OPEN_MPI} hang", "NODE_FAIL", is_all_mpi=False)
OFF_AT_HOME = Job("off-at-home", "-N2 -n2 --export=NONE", f"/usr/bin/{PMIX} {WITH_SETTINGS} {OPEN_MPI} ok", runs=0)
ALL = (*HUNG, *USUAL, *UNMOUNTED, OFF_AT_HOME, CRASHED)
