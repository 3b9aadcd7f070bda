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
<task ipm_version="3.0.0" cookie="1798527083-b31a9ee8ac9ee" mpi_rank="0" mpi_size="3" stamp_init="1798527083.741064299" stamp_final="1798527083.8176079" username="root" allocationname="unknown" flags="0" pid="5322" state="dead">
<job nhosts="1" ntasks="3" start="1798527083" final="1798527083" cookie="1798527083-b31a9ee8ac9ee" code="dying">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.076543601" mtime="0.076339157" calc_s="0.000204444" mpi_s="0.076339157" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.20655072" paused_s="0" call_cost_s="0.000000021"/>
<modules nmod="2"><module name="MPI" time="0.076339157"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/dying" md5sum="">./dying by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=/srv/spool</env>
<env>IPM_SAMPLE_HZ=1000</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.000032248" mtime="0.000017114" calc_s="0.000015134" mpi_s="0.000017114" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000017114"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000017114</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.076380559" mtime="0.076314652" calc_s="0.000065907" mpi_s="0.076314652" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.076314652"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.064405934</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.011929759" mtime="0.011908718" calc_s="0.000021041" mpi_s="0.011908718" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.011908718"/><module name="POSIXIO" time="0"/></modules>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000130794" mtime="0.000007391" calc_s="0.000123403" mpi_s="0.000007391" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000007391"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.00000702</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.000000371</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="24" nkey="18">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.00000702 0.00000702 0.00000702</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.000000371 0.000000371 0.000000371</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="0" region="1" callsite="4964" count="1" tid="0">0.000016064 0.000016064 0.000016064</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000015 0.00000015 0.00000015</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000013 0.00000013 0.00000013</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000013 0.00000013 0.00000013</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000007 0.00000007 0.00000007</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000015 0.00000015 0.00000015</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.064405934 0.006813355 0.016412987</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
</hash>
<traffic>
<sent region="1" orank="0" count="10" total_bytes="55"/>
<received region="1" orank="0" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/dying" build_id="dd6cd1adcad3139e7921d018d78321910052ee6c" size="24168" mtime_ns="1798527083491313593"/>
<binary id="1" kind="library" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="f87f3a7b85ecfce76226e7540bdc6dff59f799d7" size="1922136" mtime_ns="1796560580000000000"/>
<binary id="2" kind="library" path="/lib/x86_64-linux-gnu/libmpich.so.12" build_id="15ff29242f0f6336eb8096d953e03de259b65bb4" size="41555056" mtime_ns="1674730707000000000"/>
<binary id="3" kind="library" path="/srv/lib/libipm-mpich-4.0.2.so" build_id="ccce22ea33dae0a5be3d975b6bb50d64aabcf6bf" size="2737696" mtime_ns="1798527083264043355"/>
<binary id="4" kind="library" path="/lib/x86_64-linux-gnu/libuct.so.0" build_id="3a16b6fd784e16e8791113e2c5d3e934eb595370" size="267248" mtime_ns="1662974537000000000"/>
<binary id="5" kind="library" path="/lib/x86_64-linux-gnu/libucp.so.0" build_id="22f8d37b580aa9aa63c01be332aaaed689ae0529" size="1098640" mtime_ns="1662974537000000000"/>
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
<samples thread="0">
0 region:0 0
0 region:2 0
2 0+11a1 0
3 1+27305 0
4 1+2724a 0
5 0+13cb 0
6 call:MPI_Allreduce 0
7 1@8ba90 8510
7 2@293470 19712
7 4@18430 3997
0 region:3 0
11 0+11a1 0
12 1+27305 0
13 1+2724a 0
14 0+151f 0
15 call:MPI_Ssend 0
16 4@18430 4018
</samples>
<timeline step_s="0.002"><mpi>1859 2000 2000 2000 2000 2000 2000 2000 1995 2000 2000 2000 1996 2000 2000 2000 1995 2000 2000 2000 1996 2000 2000 2000 1997 2000 2000 2000 1997 2000 2000 2000 1959 2000 2000 2000 2000 2000 544</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<table name="allotment" columns="age_s:seconds cpu_before_s:seconds queued_before_s:seconds host_idle_s:seconds host_bytes:count limit_bytes:count limit_millicores:count launcher:text online_cpus:text first_core:text first_socket:text given_cpus:text">
<row age_s="0.236358489" cpu_before_s="0.093687818" queued_before_s="0.120056201" host_idle_s="0" host_bytes="25273536512" limit_bytes="0" limit_millicores="0" launcher="hydra" online_cpus="0-1" first_core="0" first_socket="0-1" given_cpus="0-1"/>
</table>
<table name="memory_points" columns="time_s:seconds resident_bytes:count cpu_s:seconds queued_s:seconds">
<row time_s="0" resident_bytes="18702336" cpu_s="0.000019469" queued_s="0"/>
<row time_s="0.057476357" resident_bytes="19472384" cpu_s="0.028992523" queued_s="0.028029016"/>
</table>
<table name="thread_times" columns="thread:count serves_mpi:count starts:count most_alive:count alive_s:seconds cpu_s:seconds queued_s:seconds runtime:text cpus:text">
<row thread="0" serves_mpi="0" starts="1" most_alive="1" alive_s="0.057452562" cpu_s="0.028908009" queued_s="0.028029016" runtime="" cpus="0-1"/>
<row thread="1" serves_mpi="1" starts="1" most_alive="1" alive_s="0.057426704" cpu_s="0" queued_s="0" runtime="libucs.so.0" cpus="0-1"/>
</table>
<table name="sampling" columns="hertz:count trouble:text">
<row hertz="1000" trouble=""/>
</table>
<calling call="MPI_Ssend" orank="2" region="3" callsite="5407" tid="0" seconds="0.011908718"/>
<internal rank="0" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798527083-b31a9ee8ac9ee" mpi_rank="1" mpi_size="3" stamp_init="1798527083.736696888" stamp_final="1798527083.8176079" username="root" allocationname="unknown" flags="0" pid="5323" state="dead">
<job nhosts="1" ntasks="3" start="1798527083" final="1798527083" cookie="1798527083-b31a9ee8ac9ee" code="dying">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.080911012" mtime="0.080755889" calc_s="0.000155123" mpi_s="0.080755889" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.195684121" paused_s="0" call_cost_s="0.000000021"/>
<modules nmod="2"><module name="MPI" time="0.080755889"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/dying" md5sum="">./dying by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=/srv/spool</env>
<env>IPM_SAMPLE_HZ=1000</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.000029824" mtime="0.000016002" calc_s="0.000013822" mpi_s="0.000016002" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000016002"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000016002</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.080780178" mtime="0.080734219" calc_s="0.000045959" mpi_s="0.080734219" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.080734219"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.068802452</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.011938237" mtime="0.011931767" calc_s="0.00000647" mpi_s="0.011931767" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.011931767"/><module name="POSIXIO" time="0"/></modules>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.00010101" mtime="0.000005668" calc_s="0.000095342" mpi_s="0.000005668" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000005668"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000005358</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.00000031</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="24" nkey="18">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000005358 0.000005358 0.000005358</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.00000031 0.00000031 0.00000031</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="1" region="1" callsite="4964" count="1" tid="0">0.000015102 0.000015102 0.000015102</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000017 0.00000017 0.00000017</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="1" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.068802452 0.006805984 0.020803046</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
</hash>
<traffic>
<sent region="1" orank="1" count="10" total_bytes="55"/>
<received region="1" orank="1" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/dying" build_id="dd6cd1adcad3139e7921d018d78321910052ee6c" size="24168" mtime_ns="1798527083491313593"/>
<binary id="1" kind="library" path="/lib/x86_64-linux-gnu/libmpich.so.12" build_id="15ff29242f0f6336eb8096d953e03de259b65bb4" size="41555056" mtime_ns="1674730707000000000"/>
<binary id="2" kind="library" path="/srv/lib/libipm-mpich-4.0.2.so" build_id="ccce22ea33dae0a5be3d975b6bb50d64aabcf6bf" size="2737696" mtime_ns="1798527083264043355"/>
<binary id="3" kind="library" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="f87f3a7b85ecfce76226e7540bdc6dff59f799d7" size="1922136" mtime_ns="1796560580000000000"/>
<binary id="4" kind="library" path="/lib/x86_64-linux-gnu/libuct.so.0" build_id="3a16b6fd784e16e8791113e2c5d3e934eb595370" size="267248" mtime_ns="1662974537000000000"/>
<binary id="5" kind="library" path="/lib/x86_64-linux-gnu/libucp.so.0" build_id="22f8d37b580aa9aa63c01be332aaaed689ae0529" size="1098640" mtime_ns="1662974537000000000"/>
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
<samples thread="0">
0 region:0 0
0 region:2 0
2 0+11a1 0
3 3+27305 0
4 3+2724a 0
5 0+13cb 0
6 call:MPI_Allreduce 0
7 1@293470 7737
7 3@8d370 4561
7 1@2d9430 8022
7 4@18430 7976
7 3@8ba90 3944
0 region:3 0
13 0+11a1 0
14 3+27305 0
15 3+2724a 0
16 0+151f 0
17 call:MPI_Ssend 0
18 5@4ae80 3977
</samples>
<timeline step_s="0.002"><mpi>1886 2000 2000 2000 2000 2000 2000 2000 2000 2000 1996 2000 2000 2000 1998 2000 2000 2000 2000 1998 2000 2000 1997 2000 2000 2000 1998 2000 2000 2000 1998 2000 2000 2000 1974 2000 2000 2000 2000 2000 911</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<table name="allotment" columns="age_s:seconds cpu_before_s:seconds queued_before_s:seconds host_idle_s:seconds host_bytes:count limit_bytes:count limit_millicores:count launcher:text online_cpus:text first_core:text first_socket:text given_cpus:text">
<row age_s="0.232417701" cpu_before_s="0.086755954" queued_before_s="0.124401399" host_idle_s="0" host_bytes="25273536512" limit_bytes="0" limit_millicores="0" launcher="hydra" online_cpus="0-1" first_core="0" first_socket="0-1" given_cpus="0-1"/>
</table>
<table name="memory_points" columns="time_s:seconds resident_bytes:count cpu_s:seconds queued_s:seconds">
<row time_s="0" resident_bytes="18837504" cpu_s="0.00001366" queued_s="0"/>
<row time_s="0.053409696" resident_bytes="19660800" cpu_s="0.024893362" queued_s="0.027709716"/>
</table>
<table name="thread_times" columns="thread:count serves_mpi:count starts:count most_alive:count alive_s:seconds cpu_s:seconds queued_s:seconds runtime:text cpus:text">
<row thread="0" serves_mpi="0" starts="1" most_alive="1" alive_s="0.053392841" cpu_s="0.024785913" queued_s="0.027709716" runtime="" cpus="0-1"/>
<row thread="1" serves_mpi="1" starts="1" most_alive="1" alive_s="0.05337206" cpu_s="0" queued_s="0" runtime="libucs.so.0" cpus="0-1"/>
</table>
<table name="sampling" columns="hertz:count trouble:text">
<row hertz="1000" trouble=""/>
</table>
<calling call="MPI_Ssend" orank="2" region="3" callsite="5407" tid="0" seconds="0.011931767"/>
<internal rank="1" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798527083-b31a9ee8ac9ee" mpi_rank="2" mpi_size="3" stamp_init="1798527083.735540189" stamp_final="1798527083.8176079" username="root" allocationname="unknown" flags="0" pid="5324" state="dead">
<job nhosts="1" ntasks="3" start="1798527083" final="1798527083" cookie="1798527083-b31a9ee8ac9ee" code="dying">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.082067711" mtime="0.081728177" calc_s="0.000339534" mpi_s="0.081728177" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.191847341" paused_s="0" call_cost_s="0.000000021"/>
<modules nmod="2"><module name="MPI" time="0.081728177"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/dying" md5sum="">./dying by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=/srv/spool</env>
<env>IPM_SAMPLE_HZ=1000</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.00006719" mtime="0.000020338" calc_s="0.000046852" mpi_s="0.000020338" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000020338"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000020338</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.081774437" mtime="0.081691775" calc_s="0.000082662" mpi_s="0.081691775" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.081691775"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.06576019</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<func name="MPI_Probe" count="2" bytes="0">0.015931585</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.015951974" mtime="0.015931585" calc_s="0.000020389" mpi_s="0.015931585" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.015931585"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Probe" count="2" bytes="0">0.015931585</func>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000226084" mtime="0.000016064" calc_s="0.00021002" mpi_s="0.000016064" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000016064"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000015653</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.000000411</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="26" nkey="20">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000015653 0.000015653 0.000015653</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.000000411 0.000000411 0.000000411</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="2" region="1" callsite="4964" count="1" tid="0">0.000019158 0.000019158 0.000019158</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000017 0.00000017 0.00000017</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000017 0.00000017 0.00000017</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000013 0.00000013 0.00000013</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000015 0.00000015 0.00000015</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000013 0.00000013 0.00000013</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="2" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.06576019 0.007919984 0.017810198</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
<hent key="19" call="MPI_Probe" bytes="0" orank="0" region="3" callsite="5160" count="1" tid="0">0.015930513 0.015930513 0.015930513</hent>
<hent key="20" call="MPI_Probe" bytes="0" orank="1" region="3" callsite="5160" count="1" tid="0">0.000001072 0.000001072 0.000001072</hent>
</hash>
<traffic>
<sent region="1" orank="2" count="10" total_bytes="55"/>
<received region="1" orank="2" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/dying" build_id="dd6cd1adcad3139e7921d018d78321910052ee6c" size="24168" mtime_ns="1798527083491313593"/>
<binary id="1" kind="library" path="/lib/x86_64-linux-gnu/libuct.so.0" build_id="3a16b6fd784e16e8791113e2c5d3e934eb595370" size="267248" mtime_ns="1662974537000000000"/>
<binary id="2" kind="library" path="/lib/x86_64-linux-gnu/libucp.so.0" build_id="22f8d37b580aa9aa63c01be332aaaed689ae0529" size="1098640" mtime_ns="1662974537000000000"/>
<binary id="3" kind="library" path="/lib/x86_64-linux-gnu/libmpich.so.12" build_id="15ff29242f0f6336eb8096d953e03de259b65bb4" size="41555056" mtime_ns="1674730707000000000"/>
<binary id="4" kind="library" path="/srv/lib/libipm-mpich-4.0.2.so" build_id="ccce22ea33dae0a5be3d975b6bb50d64aabcf6bf" size="2737696" mtime_ns="1798527083264043355"/>
<binary id="5" kind="library" path="/lib/x86_64-linux-gnu/libc.so.6" build_id="f87f3a7b85ecfce76226e7540bdc6dff59f799d7" size="1922136" mtime_ns="1796560580000000000"/>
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
<samples thread="0">
0 region:0 0
0 region:2 0
2 0+11a1 0
3 5+27305 0
4 5+2724a 0
5 0+13cb 0
6 call:MPI_Allreduce 0
7 1@18430 12484
7 5@8ba90 7923
7 3@293470 12011
0 region:3 0
11 0+11a1 0
12 5+27305 0
13 5+2724a 0
14 0+1428 0
15 call:MPI_Probe 0
16 5@8ba90 3992
16 1@18430 4004
</samples>
<timeline step_s="0.002"><mpi>1736 2000 2000 2000 2000 2000 2000 2000 2000 1996 2000 2000 2000 1998 2000 2000 2000 1998 2000 2000 2000 1998 2000 2000 2000 1998 2000 2000 2000 1998 2000 2000 2000 1952 2000 2000 2000 2000 2000 2000 2000 54</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<table name="allotment" columns="age_s:seconds cpu_before_s:seconds queued_before_s:seconds host_idle_s:seconds host_bytes:count limit_bytes:count limit_millicores:count launcher:text online_cpus:text first_core:text first_socket:text given_cpus:text">
<row age_s="0.231001317" cpu_before_s="0.092635661" queued_before_s="0.109887396" host_idle_s="0" host_bytes="25273536512" limit_bytes="0" limit_millicores="0" launcher="hydra" online_cpus="0-1" first_core="0" first_socket="0-1" given_cpus="0-1"/>
</table>
<table name="memory_points" columns="time_s:seconds resident_bytes:count cpu_s:seconds queued_s:seconds">
<row time_s="0" resident_bytes="18833408" cpu_s="0.000016064" queued_s="0"/>
<row time_s="0.05883467" resident_bytes="19730432" cpu_s="0.029233029" queued_s="0.028021816"/>
</table>
<table name="thread_times" columns="thread:count serves_mpi:count starts:count most_alive:count alive_s:seconds cpu_s:seconds queued_s:seconds runtime:text cpus:text">
<row thread="0" serves_mpi="0" starts="1" most_alive="1" alive_s="0.05881473" cpu_s="0.029131899" queued_s="0.028021816" runtime="" cpus="0-1"/>
<row thread="1" serves_mpi="1" starts="1" most_alive="1" alive_s="0.058791325" cpu_s="0" queued_s="0" runtime="libucs.so.0" cpus="0-1"/>
</table>
<table name="sampling" columns="hertz:count trouble:text">
<row hertz="1000" trouble=""/>
</table>
<calling call="MPI_Abort" orank="-1" region="3" callsite="5427" tid="0" seconds="0"/>
<internal rank="2" logrank="0"/>
</task>
</ipm_job_profile>
