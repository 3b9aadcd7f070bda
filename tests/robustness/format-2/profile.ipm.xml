<?xml version="1.0" encoding="UTF-8"?>
<ipm_job_profile format="1" partial="1">
<parts>
<part name="calc">computation, and all else outside the calls that are timed</part>
<part name="mpi">MPI calls other than barriers and file I/O</part>
<part name="io">file I/O: MPI-IO, POSIX and stdio</part>
<part name="lbst">MPI_Barrier: load imbalance and synchronisation</part>
</parts>
<calltable nsections="2">
<section module="MPI" nentries="9">
<entry name="MPI_Abort" kind="other" part="mpi"/>
<entry name="MPI_Allreduce" kind="all_to_all" part="mpi" traits="synchronises allreduce"/>
<entry name="MPI_Comm_rank" kind="other" part="mpi" traits="binding_helper"/>
<entry name="MPI_Comm_size" kind="other" part="mpi" traits="binding_helper"/>
<entry name="MPI_Init_thread" kind="other" part="mpi"/>
<entry name="MPI_Pcontrol" kind="other" part="mpi"/>
<entry name="MPI_Probe" kind="receive" part="mpi" traits="blocks"/>
<entry name="MPI_Sendrecv" kind="sendrecv" part="mpi" traits="blocks"/>
<entry name="MPI_Ssend" kind="send" part="mpi" traits="blocks"/>
</section>
<section module="POSIXIO" nentries="0">
</section>
</calltable>
<task ipm_version="3.0.0" cookie="1798280079-4fd48fdde9def" mpi_rank="0" mpi_size="3" stamp_init="1798280079.330536986" stamp_final="1798280079.53875586" username="root" allocationname="unknown" flags="0" pid="15899" state="dead">
<job nhosts="1" ntasks="3" start="1798280079" final="1798280079" cookie="1798280079-4fd48fdde9def" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.208218874" mtime="0.208047681" calc_s="0.000171193" mpi_s="0.208047681" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.243129752" paused_s="0" call_cost_s="0.000000025"/>
<modules nmod="2"><module name="MPI" time="0.208047681"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.000019741" mtime="0.000009352" calc_s="0.000010389" mpi_s="0.000009352" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000009352"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000009352</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.208114734" mtime="0.208026432" calc_s="0.000088302" mpi_s="0.208026432" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.208026432"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.188058723</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.019984872" mtime="0.019967709" calc_s="0.000017163" mpi_s="0.019967709" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.019967709"/><module name="POSIXIO" time="0"/></modules>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000084399" mtime="0.000011897" calc_s="0.000072502" mpi_s="0.000011897" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000011897"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000011683</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.000000214</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="24" nkey="18">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000011683 0.000011683 0.000011683</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.000000214 0.000000214 0.000000214</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="0" region="1" callsite="4964" count="1" tid="0">0.000007458 0.000007458 0.000007458</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="0" region="1" callsite="4964" count="1" tid="0">0.000000342 0.000000342 0.000000342</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="0" region="1" callsite="4964" count="1" tid="0">0.000000179 0.000000179 0.000000179</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="0" region="1" callsite="4964" count="1" tid="0">0.000000161 0.000000161 0.000000161</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="0" region="1" callsite="4964" count="1" tid="0">0.000000184 0.000000184 0.000000184</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000017 0.00000017 0.00000017</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="0" region="1" callsite="4964" count="1" tid="0">0.000000191 0.000000191 0.000000191</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="0" region="1" callsite="4964" count="1" tid="0">0.000000227 0.000000227 0.000000227</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="0" region="1" callsite="4964" count="1" tid="0">0.000000219 0.000000219 0.000000219</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="0" region="1" callsite="4964" count="1" tid="0">0.000000221 0.000000221 0.000000221</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.188058723 0.005721284 0.052002888</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
</hash>
<traffic>
<sent region="1" orank="0" count="10" total_bytes="55"/>
<received region="1" orank="0" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="3e699e255cce195bbba4939c50230a499234175c" size="17024" mtime_ns="1798280079014484158"/>
</binaries>
<sites>
<site id="4836" frames="0+12e4"/>
<site id="4863" frames="0+12ff"/>
<site id="4880" frames="0+1310"/>
<site id="4902" frames="0+1326"/>
<site id="4964" frames="0+1364"/>
<site id="4998" frames="0+1386"/>
<site id="5020" frames="0+139c"/>
<site id="5067" frames="0+13cb"/>
<site id="5094" frames="0+13e6"/>
<site id="5407" frames="0+151f"/>
</sites>
<timeline step_s="0.004"><mpi>3911 4000 4000 4000 4000 4000 3994 4000 3994 4000 4000 3995 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 3990 4000 4000 4000 4000 3995 4000 4000 4000 4000 4000 3989 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 3960 4000 4000 4000 4000 219</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Ssend" orank="2" region="3" callsite="5407" tid="0" seconds="0.019967709"/>
<internal rank="0" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798280079-4fd48fdde9def" mpi_rank="1" mpi_size="3" stamp_init="1798280079.330351094" stamp_final="1798280079.53875586" username="root" allocationname="unknown" flags="0" pid="15900" state="dead">
<job nhosts="1" ntasks="3" start="1798280079" final="1798280079" cookie="1798280079-4fd48fdde9def" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.208404766" mtime="0.208242233" calc_s="0.000162533" mpi_s="0.208242233" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.249811898" paused_s="0" call_cost_s="0.000000026"/>
<modules nmod="2"><module name="MPI" time="0.208242233"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.00002847" mtime="0.000014812" calc_s="0.000013658" mpi_s="0.000014812" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000014812"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000014812</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.208314971" mtime="0.208220906" calc_s="0.000094065" mpi_s="0.208220906" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.208220906"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.166595239</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.041647391" mtime="0.041625667" calc_s="0.000021724" mpi_s="0.041625667" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.041625667"/><module name="POSIXIO" time="0"/></modules>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000061325" mtime="0.000006515" calc_s="0.00005481" mpi_s="0.000006515" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000006515"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000006186</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.000000329</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="24" nkey="18">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000006186 0.000006186 0.000006186</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.000000329 0.000000329 0.000000329</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="1" region="1" callsite="4964" count="1" tid="0">0.000012826 0.000012826 0.000012826</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000323 0.000000323 0.000000323</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000244 0.000000244 0.000000244</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000166 0.000000166 0.000000166</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000187 0.000000187 0.000000187</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000219 0.000000219 0.000000219</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000216 0.000000216 0.000000216</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000235 0.000000235 0.000000235</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000204 0.000000204 0.000000204</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000192 0.000000192 0.000000192</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.166595239 0.004181511 0.051055354</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
</hash>
<traffic>
<sent region="1" orank="1" count="10" total_bytes="55"/>
<received region="1" orank="1" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="3e699e255cce195bbba4939c50230a499234175c" size="17024" mtime_ns="1798280079014484158"/>
</binaries>
<sites>
<site id="4836" frames="0+12e4"/>
<site id="4863" frames="0+12ff"/>
<site id="4880" frames="0+1310"/>
<site id="4902" frames="0+1326"/>
<site id="4964" frames="0+1364"/>
<site id="4998" frames="0+1386"/>
<site id="5020" frames="0+139c"/>
<site id="5067" frames="0+13cb"/>
<site id="5094" frames="0+13e6"/>
<site id="5407" frames="0+151f"/>
</sites>
<timeline step_s="0.004"><mpi>3923 4000 4000 4000 4000 4000 3993 3995 4000 4000 3995 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 3991 4000 4000 4000 4000 3994 4000 4000 4000 4000 3990 4000 4000 4000 4000 4000 4000 4000 3957 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 405</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Ssend" orank="2" region="3" callsite="5407" tid="0" seconds="0.041625667"/>
<internal rank="1" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798280079-4fd48fdde9def" mpi_rank="2" mpi_size="3" stamp_init="1798280079.327492625" stamp_final="1798280079.53875586" username="root" allocationname="unknown" flags="0" pid="15901" state="dead">
<job nhosts="1" ntasks="3" start="1798280079" final="1798280079" cookie="1798280079-4fd48fdde9def" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.211263235" mtime="0.2110972" calc_s="0.000166035" mpi_s="0.2110972" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.250734697" paused_s="0" call_cost_s="0.000000029"/>
<modules nmod="2"><module name="MPI" time="0.2110972"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.000026174" mtime="0.000014517" calc_s="0.000011657" mpi_s="0.000014517" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000014517"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000014517</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.21117279" mtime="0.21107784" calc_s="0.00009495" mpi_s="0.21107784" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.21107784"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.163157002</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<func name="MPI_Probe" count="2" bytes="0">0.047920838</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.047947457" mtime="0.047920838" calc_s="0.000026619" mpi_s="0.047920838" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.047920838"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Probe" count="2" bytes="0">0.047920838</func>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000064271" mtime="0.000004843" calc_s="0.000059428" mpi_s="0.000004843" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000004843"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000004535</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.000000308</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="26" nkey="20">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000004535 0.000004535 0.000004535</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.000000308 0.000000308 0.000000308</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="2" region="1" callsite="4964" count="1" tid="0">0.000012713 0.000012713 0.000012713</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="2" region="1" callsite="4964" count="1" tid="0">0.000000345 0.000000345 0.000000345</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="2" region="1" callsite="4964" count="1" tid="0">0.000000342 0.000000342 0.000000342</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="2" region="1" callsite="4964" count="1" tid="0">0.000000175 0.000000175 0.000000175</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="2" region="1" callsite="4964" count="1" tid="0">0.000000146 0.000000146 0.000000146</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="2" region="1" callsite="4964" count="1" tid="0">0.000000137 0.000000137 0.000000137</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="2" region="1" callsite="4964" count="1" tid="0">0.000000146 0.000000146 0.000000146</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="2" region="1" callsite="4964" count="1" tid="0">0.000000214 0.000000214 0.000000214</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000015 0.00000015 0.00000015</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="2" region="1" callsite="4964" count="1" tid="0">0.000000149 0.000000149 0.000000149</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.163157002 0.014696688 0.039732905</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
<hent key="19" call="MPI_Probe" bytes="0" orank="0" region="3" callsite="5160" count="1" tid="0">0.047920442 0.047920442 0.047920442</hent>
<hent key="20" call="MPI_Probe" bytes="0" orank="1" region="3" callsite="5160" count="1" tid="0">0.000000396 0.000000396 0.000000396</hent>
</hash>
<traffic>
<sent region="1" orank="2" count="10" total_bytes="55"/>
<received region="1" orank="2" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="3e699e255cce195bbba4939c50230a499234175c" size="17024" mtime_ns="1798280079014484158"/>
</binaries>
<sites>
<site id="4836" frames="0+12e4"/>
<site id="4863" frames="0+12ff"/>
<site id="4880" frames="0+1310"/>
<site id="4902" frames="0+1326"/>
<site id="4964" frames="0+1364"/>
<site id="4998" frames="0+1386"/>
<site id="5020" frames="0+139c"/>
<site id="5067" frames="0+13cb"/>
<site id="5094" frames="0+13e6"/>
<site id="5160" frames="0+1428"/>
<site id="5427" frames="0+1533"/>
</sites>
<timeline step_s="0.004"><mpi>3927 4000 4000 3995 4000 4000 4000 3996 4000 4000 4000 3995 4000 4000 4000 4000 4000 4000 4000 4000 4000 3989 4000 4000 4000 3995 4000 4000 4000 4000 4000 3995 4000 4000 4000 4000 4000 4000 4000 4000 3962 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 4000 3244</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Abort" orank="-1" region="3" callsite="5427" tid="0" seconds="0"/>
<internal rank="2" logrank="0"/>
</task>
</ipm_job_profile>
