"""A Slurm cluster with accounting, made of namespaces: a login host and three nodes, on a network that leads nowhere.

Each host has its own processes, /dev/shm, /run and /tmp. All see the cluster's own /opt, /srv, /home and /etc/slurm.
"""

import os
import shutil
import subprocess
import time
from pathlib import Path

from mpi_jobs import HANG_S, descendants

LOGIN, NODES = "login", ("node1", "node2", "node3")
ADDRESSES = {host: f"192.168.93.{at}" for at, host in enumerate((LOGIN, *NODES), 1)}
USERS = {"ada": 61001, "ben": 61002, "cy": 61003}
ACCOUNTS = ("physics", "bio", "chem")
SHARED = ("opt", "srv", "home", "etc/slurm", "etc/cron.d", "etc/passwd", "etc/group", "etc/hosts")
PATH = "/opt/ipm/bin:/usr/sbin:/usr/bin:/sbin:/bin"
SLURM_CONF = f"""ClusterName=ipm
SlurmctldHost={LOGIN}
SlurmUser=root
StateSaveLocation=/srv/slurm
SlurmctldLogFile=/srv/slurm/controller.log
SlurmdLogFile=/srv/slurm/%n.log
SlurmdSpoolDir=/run/slurmd
SlurmdParameters=config_overrides
SlurmdTimeout=20
KillWait=2
JobRequeue=0
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=900
SchedulerParameters=batch_sched_delay=0,sched_interval=1,bf_interval=1
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost={LOGIN}
AccountingStorageTRES=gres/gpu
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=task=1
JobAcctGatherParams=OverMemoryKill
GresTypes=gpu
NodeName=node[1-3] CPUs=4 RealMemory=4000 Gres=gpu:2
PartitionName=batch Nodes=ALL Default=YES
PartitionName=debug Nodes=ALL
"""
SLURMDBD_CONF = f"""DbdHost={LOGIN}
SlurmUser=root
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StorageUser=root
LogFile=/srv/slurm/accounting.log
"""


def wait_for(what, is_so):
    deadline = time.monotonic() + HANG_S
    while not (result := is_so()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.3)
    return result


class Cluster:
    def __init__(self, root):
        self.root, self._holders = root, {}

    def path(self, inside):
        """Where a shared file lies, as seen from outside."""
        return self.root / str(inside).lstrip("/")

    def mounts(self):
        return "; ".join(f"mount --bind {self.root / name} /{name}" for name in SHARED)

    def start(self):
        self._write_files()
        for host in ADDRESSES:
            self._boot(host)
        self.root_on(LOGIN, f"ip link add lan up type bridge; ip address add {ADDRESSES[LOGIN]}/24 dev lan")
        for node in NODES:
            ends = f"{node} netns {self._init(LOGIN)} type veth peer name eth0 netns {self._init(node)}"
            subprocess.run(["ip", "link", "add", *ends.split()], check=True)
            self.root_on(LOGIN, f"ip link set {node} master lan up")
            self.root_on(node, f"ip address add {ADDRESSES[node]}/24 dev eth0; ip link set eth0 up")
        self._start_accounting()
        self.root_on(LOGIN, "slurmctld")
        for node in NODES:
            self.root_on(node, "slurmd")
        wait_for("idle nodes", lambda: self.node_states() == dict.fromkeys(NODES, "idle"))

    def stop(self):
        for host in list(self._holders):
            self.crash(host)

    def crash(self, host):
        holder = self._holders.pop(host)
        holder.kill()
        holder.wait()

    def run(self, script, user="root", host=LOGIN):
        identity = [] if user == "root" else ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups"]
        home = "/" if user == "root" else f"/home/{user}"
        environment = ["env", "-i", "-C", home, f"PATH={PATH}", f"HOME={home}", f"USER={user}", "LANG=C.UTF-8"]
        words = ["nsenter", "--all", f"--target={self._init(host)}", *identity, *environment, "sh", "-ec", script]
        return subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=HANG_S)

    def output(self, script, user="root", host=LOGIN):
        done = self.run(script, user, host)
        assert done.returncode == 0, f"{script}\n{done.stdout}{done.stderr}"
        return done.stdout

    def root_on(self, host, script):
        """A daemon would keep the pipes open."""
        self.output(f"({script}) > /run/said 2>&1 || {{ cat /run/said; exit 1; }}", host=host)

    def node_states(self):
        return dict(line.split() for line in self.run("sinfo -hN -p batch -o '%N %T'").stdout.splitlines())

    def _init(self, host):
        return descendants(self._holders[host].pid)[0]

    def _write_files(self):
        for name in ("opt", "srv/slurm", "home", "etc/slurm", "etc/cron.d"):
            self.path(name).mkdir(parents=True)
        users = "".join(f"{user}:x:{uid}:{uid}::/home/{user}:/bin/sh\n" for user, uid in USERS.items())
        groups = "".join(f"{user}:x:{uid}:\n" for user, uid in USERS.items())
        files = {
            "passwd": Path("/etc/passwd").read_text() + users,
            "group": Path("/etc/group").read_text() + groups,
            "hosts": "127.0.0.1 localhost\n" + "".join(f"{address} {host}\n" for host, address in ADDRESSES.items()),
            "slurm/slurm.conf": SLURM_CONF,
            "slurm/slurmdbd.conf": SLURMDBD_CONF,
            "slurm/gres.conf": "Name=gpu File=/run/gpu[0-1]\n",
            "slurm/munge.key": os.urandom(32).hex(),
        }
        for name, text in files.items():
            self.path(f"etc/{name}").write_text(text)
        for name in ("slurmdbd.conf", "munge.key"):
            self.path(f"etc/slurm/{name}").chmod(0o600)
        for user, uid in USERS.items():
            self.path(f"home/{user}").mkdir(0o700)
            shutil.chown(self.path(f"home/{user}"), uid, uid)

    def _boot(self, host):
        script = f"""hostname {host}; ip link set lo up; {self.mounts()}
            for folder in /dev/shm /run /tmp; do mount -t tmpfs local $folder; done
            chmod 755 /run; mkdir /run/munge; mknod /run/gpu0 c 1 3; mknod /run/gpu1 c 1 5
            munged --force --key-file=/etc/slurm/munge.key --log-file=/run/munge/log --seed-file=/run/munge/seed
            echo ready; exec bash -c 'while sleep 1000; do :; done'"""
        spaces = ["--net", "--uts", "--ipc", "--mount-proc", "--pid", "--kill-child"]
        holder = subprocess.Popen(["unshare", *spaces, "sh", "-ec", script], stdout=subprocess.PIPE, text=True)
        self._holders[host] = holder
        with holder.stdout:
            assert holder.stdout.readline() == "ready\n"

    def _start_accounting(self):
        database = "--no-defaults --user=root --datadir=/tmp/database --innodb-log-file-size=8M"
        serving = "--skip-grant-tables --socket=/run/database --bind-address=127.0.0.1"
        self.root_on(LOGIN, f"mariadb-install-db {database} --skip-test-db; setsid -f mariadbd {database} {serving}")
        wait_for("the database", lambda: self.run("test -S /run/database").returncode == 0)
        self.root_on(LOGIN, "slurmdbd")
        wait_for("slurmdbd", lambda: self.run("sacctmgr -i add cluster ipm").returncode == 0)
        self.output(f"sacctmgr -i add account {','.join(ACCOUNTS)}")
        self.output(f"sacctmgr -i add user {','.join(USERS)} account={','.join(ACCOUNTS)}")
