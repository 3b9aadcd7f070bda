<?xml version="1.0" encoding="UTF-8"?>
<ipm_job_profile format="1" partial="1">
<calltable nsections="2">
<section module="MPI" nentries="7">
<entry name="MPI_Allreduce"/>
<entry name="MPI_Comm_rank"/>
<entry name="MPI_Comm_size"/>
<entry name="MPI_Init_thread"/>
<entry name="MPI_Pcontrol"/>
<entry name="MPI_Probe"/>
<entry name="MPI_Sendrecv"/>
</section>
<section module="POSIXIO" nentries="0">
</section>
</calltable>
<task ipm_version="3.0.0" cookie="1798204335-412743a4a2577" mpi_rank="0" mpi_size="3" stamp_init="1798204335.276032536" stamp_final="1798204335.281312769" username="user" allocationname="unknown" flags="0" pid="4942" state="dead">
<job nhosts="1" ntasks="3" start="1798204335" final="1798204335" cookie="1798204335-412743a4a2577" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node1</host>
<perf wtime="0.005280233" mtime="0.005193889" calc_s="0.000086344" mpi_s="0.005193889" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.133899952" paused_s="0" call_cost_s="0.000000022"/>
<modules nmod="2"><module name="MPI" time="0.005193889"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.00002657" mtime="0.000009025" calc_s="0.000017545" mpi_s="0.000009025" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000009025"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000009025</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.005208138" mtime="0.005180185" calc_s="0.000027953" mpi_s="0.005180185" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.005180185"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.004287315</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.000896047" mtime="0.00089287" calc_s="0.000003177" mpi_s="0.00089287" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.00089287"/><module name="POSIXIO" time="0"/></modules>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000045525" mtime="0.000004679" calc_s="0.000040846" mpi_s="0.000004679" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000004679"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000004559</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.00000012</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="24" nkey="18">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000004559 0.000004559 0.000004559</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.00000012 0.00000012 0.00000012</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="0" region="1" callsite="4964" count="1" tid="0">0.000008175 0.000008175 0.000008175</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000014 0.00000014 0.00000014</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="0" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.004287315 0.000360896 0.002041601</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
</hash>
<traffic>
<sent region="1" orank="0" count="10" total_bytes="55"/>
<received region="1" orank="0" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="00ff21d0a329766dfbef755a6e48a72a53f01e77" size="24168" mtime_ns="1798204335121030575"/>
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
<timeline step_s="0.001"><mpi>939 1000 1000 1000 975 280</mpi><io>0 0 0 0 0 0</io><lbst>0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Ssend" orank="2" region="3" callsite="5407" tid="0" seconds="0.00089287"/>
<internal rank="0" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798204335-412743a4a2577" mpi_rank="1" mpi_size="3" stamp_init="1798204335.275876013" stamp_final="1798204335.281312769" username="user" allocationname="unknown" flags="0" pid="4943" state="dead">
<job nhosts="1" ntasks="3" start="1798204335" final="1798204335" cookie="1798204335-412743a4a2577" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node1</host>
<perf wtime="0.005436756" mtime="0.005318502" calc_s="0.000118254" mpi_s="0.005318502" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.126645112" paused_s="0" call_cost_s="0.000000022"/>
<modules nmod="2"><module name="MPI" time="0.005318502"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.00003206" mtime="0.000013885" calc_s="0.000018175" mpi_s="0.000013885" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000013885"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000013885</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.00534845" mtime="0.005298266" calc_s="0.000050184" mpi_s="0.005298266" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.005298266"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.004396348</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.000905785" mtime="0.000901918" calc_s="0.000003867" mpi_s="0.000901918" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.000901918"/><module name="POSIXIO" time="0"/></modules>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000056246" mtime="0.000006351" calc_s="0.000049895" mpi_s="0.000006351" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000006351"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000005981</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.00000037</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="24" nkey="18">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000005981 0.000005981 0.000005981</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.00000037 0.00000037 0.00000037</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="1" region="1" callsite="4964" count="1" tid="0">0.000012924 0.000012924 0.000012924</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="1" region="1" callsite="4964" count="1" tid="0">0.000000211 0.000000211 0.000000211</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="1" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000011 0.00000011 0.00000011</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="1" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.004396348 0.00028824 0.002189869</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
</hash>
<traffic>
<sent region="1" orank="1" count="10" total_bytes="55"/>
<received region="1" orank="1" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="00ff21d0a329766dfbef755a6e48a72a53f01e77" size="24168" mtime_ns="1798204335121030575"/>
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
<timeline step_s="0.001"><mpi>929 1000 1000 1000 953 437</mpi><io>0 0 0 0 0 0</io><lbst>0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Ssend" orank="2" region="3" callsite="5407" tid="0" seconds="0.000901918"/>
<internal rank="1" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798204335-412743a4a2577" mpi_rank="2" mpi_size="3" stamp_init="1798204335.275877435" stamp_final="1798204335.281312769" username="user" allocationname="unknown" flags="0" pid="4944" state="dead">
<job nhosts="1" ntasks="3" start="1798204335" final="1798204335" cookie="1798204335-412743a4a2577" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node1</host>
<perf wtime="0.005435334" mtime="0.005343601" calc_s="0.000091733" mpi_s="0.005343601" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.140094748" paused_s="0" call_cost_s="0.000000022"/>
<modules nmod="2"><module name="MPI" time="0.005343601"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.000034034" mtime="0.000014105" calc_s="0.000019929" mpi_s="0.000014105" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000014105"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000014105</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.005354994" mtime="0.005324577" calc_s="0.000030417" mpi_s="0.005324577" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.005324577"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.002581692</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<func name="MPI_Probe" count="2" bytes="0">0.002742885</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.002752182" mtime="0.002742885" calc_s="0.000009297" mpi_s="0.002742885" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.002742885"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Probe" count="2" bytes="0">0.002742885</func>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000046306" mtime="0.000004919" calc_s="0.000041387" mpi_s="0.000004919" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000004919"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000004428</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.000000491</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="26" nkey="20">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000004428 0.000004428 0.000004428</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.000000491 0.000000491 0.000000491</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="2" region="1" callsite="4964" count="1" tid="0">0.000013165 0.000013165 0.000013165</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="2" region="1" callsite="4964" count="1" tid="0">0.0000002 0.0000002 0.0000002</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="2" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="2" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="2" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000009 0.00000009 0.00000009</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.002581692 0.000294792 0.000464349</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
<hent key="19" call="MPI_Probe" bytes="0" orank="0" region="3" callsite="5160" count="1" tid="0">0.002742544 0.002742544 0.002742544</hent>
<hent key="20" call="MPI_Probe" bytes="0" orank="1" region="3" callsite="5160" count="1" tid="0">0.000000341 0.000000341 0.000000341</hent>
</hash>
<traffic>
<sent region="1" orank="2" count="10" total_bytes="55"/>
<received region="1" orank="2" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="00ff21d0a329766dfbef755a6e48a72a53f01e77" size="24168" mtime_ns="1798204335121030575"/>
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
<timeline step_s="0.001"><mpi>935 1000 981 1000 1000 428</mpi><io>0 0 0 0 0 0</io><lbst>0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Abort" orank="-1" region="3" callsite="5427" tid="0" seconds="0"/>
<internal rank="2" logrank="0"/>
</task>
</ipm_job_profile>
