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
<task ipm_version="3.0.0" cookie="1798520506-e005906a7d851" mpi_rank="0" mpi_size="3" stamp_init="1798520506.92253324" stamp_final="1798520507.029549876" username="root" allocationname="unknown" flags="0" pid="16735" state="dead">
<job nhosts="1" ntasks="3" start="1798520506" final="1798520507" cookie="1798520506-e005906a7d851" code="dying">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.107016636" mtime="0.106895344" calc_s="0.000121292" mpi_s="0.106895344" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.131595852" paused_s="0" call_cost_s="0.00000002"/>
<modules nmod="2"><module name="MPI" time="0.106895344"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/dying" md5sum="">./dying by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=/srv/spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.000016494" mtime="0.0000075" calc_s="0.000008994" mpi_s="0.0000075" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.0000075"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.0000075</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.106926001" mtime="0.106882737" calc_s="0.000043264" mpi_s="0.106882737" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.106882737"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.090873768</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.016014657" mtime="0.016008969" calc_s="0.000005688" mpi_s="0.016008969" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.016008969"/><module name="POSIXIO" time="0"/></modules>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000074141" mtime="0.000005107" calc_s="0.000069034" mpi_s="0.000005107" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000005107"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000004927</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.00000018</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="24" nkey="18">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000004927 0.000004927 0.000004927</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.00000018 0.00000018 0.00000018</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000687 0.00000687 0.00000687</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="0" region="1" callsite="4964" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000007 0.00000007 0.00000007</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000007 0.00000007 0.00000007</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000007 0.00000007 0.00000007</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="0" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.090873768 0.010891076 0.02000547</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
</hash>
<traffic>
<sent region="1" orank="0" count="10" total_bytes="55"/>
<received region="1" orank="0" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/dying" build_id="dd6cd1adcad3139e7921d018d78321910052ee6c" size="24168" mtime_ns="1798520506759806565"/>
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
<timeline step_s="0.002"><mpi>1917 2000 2000 2000 2000 1998 2000 2000 2000 2000 2000 1998 2000 2000 2000 2000 2000 1998 2000 2000 2000 2000 2000 1999 2000 2000 2000 2000 2000 1998 2000 2000 2000 2000 2000 2000 2000 2000 2000 1993 2000 2000 2000 2000 2000 1979 2000 2000 2000 2000 2000 2000 2000 1017</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Ssend" orank="2" region="3" callsite="5407" tid="0" seconds="0.016008969"/>
<internal rank="0" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798520506-e005906a7d851" mpi_rank="1" mpi_size="3" stamp_init="1798520506.922018068" stamp_final="1798520507.029549876" username="root" allocationname="unknown" flags="0" pid="16736" state="dead">
<job nhosts="1" ntasks="3" start="1798520506" final="1798520507" cookie="1798520506-e005906a7d851" code="dying">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.107531808" mtime="0.107402806" calc_s="0.000129002" mpi_s="0.107402806" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.140907789" paused_s="0" call_cost_s="0.00000002"/>
<modules nmod="2"><module name="MPI" time="0.107402806"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/dying" md5sum="">./dying by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=/srv/spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.000020911" mtime="0.000010895" calc_s="0.000010016" mpi_s="0.000010895" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000010895"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000010895</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.107440823" mtime="0.107387153" calc_s="0.00005367" mpi_s="0.107387153" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.107387153"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.086246272</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.021147791" mtime="0.021140881" calc_s="0.00000691" mpi_s="0.021140881" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.021140881"/><module name="POSIXIO" time="0"/></modules>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000070074" mtime="0.000004758" calc_s="0.000065316" mpi_s="0.000004758" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000004758"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000004397</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.000000361</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="24" nkey="18">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000004397 0.000004397 0.000004397</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.000000361 0.000000361 0.000000361</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="1" region="1" callsite="4964" count="1" tid="0">0.000010265 0.000010265 0.000010265</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000012 0.00000012 0.00000012</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000007 0.00000007 0.00000007</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000005 0.00000005 0.00000005</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000007 0.00000007 0.00000007</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="1" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.086246272 0.00712102 0.016289965</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
</hash>
<traffic>
<sent region="1" orank="1" count="10" total_bytes="55"/>
<received region="1" orank="1" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/dying" build_id="dd6cd1adcad3139e7921d018d78321910052ee6c" size="24168" mtime_ns="1798520506759806565"/>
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
<timeline step_s="0.002"><mpi>1918 2000 2000 1997 2000 2000 2000 2000 2000 2000 2000 1997 2000 2000 2000 2000 1997 2000 2000 2000 2000 1998 2000 2000 2000 2000 2000 1998 2000 2000 2000 2000 2000 2000 2000 1993 2000 2000 2000 2000 2000 2000 2000 1973 2000 2000 2000 2000 2000 2000 2000 2000 2000 1532</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Ssend" orank="2" region="3" callsite="5407" tid="0" seconds="0.021140881"/>
<internal rank="1" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798520506-e005906a7d851" mpi_rank="2" mpi_size="3" stamp_init="1798520506.920226643" stamp_final="1798520507.029549876" username="root" allocationname="unknown" flags="0" pid="16737" state="dead">
<job nhosts="1" ntasks="3" start="1798520506" final="1798520507" cookie="1798520506-e005906a7d851" code="dying">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.109323233" mtime="0.109168212" calc_s="0.000155021" mpi_s="0.109168212" io_s="0" lbst_s="0" gflop="0" omp_num_threads="1" threads="1" init_s="0.134722364" paused_s="0" call_cost_s="0.00000002"/>
<modules nmod="2"><module name="MPI" time="0.109168212"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="55" bytes_rx="55"/>
<cmdline realpath="/srv/dying" md5sum="">./dying by_abort</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=/srv/spool</env>
<regions n="3">
<region label="setup" id="1" nexits="1" wtime="0.000023675" mtime="0.000012648" calc_s="0.000011027" mpi_s="0.000012648" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000012648"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Sendrecv" count="10" bytes="55">0.000012648</func>
</region>
<region label="solve" id="2" nexits="0" wtime="0.109224036" mtime="0.109151018" calc_s="0.000073018" mpi_s="0.109151018" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.109151018"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Allreduce" count="7" bytes="168">0.085190148</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
<func name="MPI_Probe" count="2" bytes="0">0.02396087</func>
<regions n="1">
<region label="halo" id="3" nexits="0" wtime="0.0239876" mtime="0.02396087" calc_s="0.00002673" mpi_s="0.02396087" io_s="0" lbst_s="0" open="1">
<modules nmod="2"><module name="MPI" time="0.02396087"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Probe" count="2" bytes="0">0.02396087</func>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000075522" mtime="0.000004546" calc_s="0.000070976" mpi_s="0.000004546" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000004546"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000004356</func>
<func name="MPI_Comm_size" count="1" bytes="0">0.00000019</func>
<func name="MPI_Init_thread" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="3" bytes="0">0</func>
</region>
</regions>
<hash nlog="26" nkey="20">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4863" count="1" tid="0">0.000004356 0.000004356 0.000004356</hent>
<hent key="2" call="MPI_Comm_size" bytes="0" orank="-1" region="0" callsite="4880" count="1" tid="0">0.00000019 0.00000019 0.00000019</hent>
<hent key="3" call="MPI_Init_thread" bytes="0" orank="-1" region="0" callsite="4836" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4902" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4998" count="1" tid="0">0 0 0</hent>
<hent key="6" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="5020" count="1" tid="0">0 0 0</hent>
<hent key="7" call="MPI_Sendrecv" bytes="1" orank="2" region="1" callsite="4964" count="1" tid="0">0.000011998 0.000011998 0.000011998</hent>
<hent key="8" call="MPI_Sendrecv" bytes="2" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000012 0.00000012 0.00000012</hent>
<hent key="9" call="MPI_Sendrecv" bytes="3" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000007 0.00000007 0.00000007</hent>
<hent key="10" call="MPI_Sendrecv" bytes="4" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="11" call="MPI_Sendrecv" bytes="5" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000008 0.00000008 0.00000008</hent>
<hent key="12" call="MPI_Sendrecv" bytes="6" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="13" call="MPI_Sendrecv" bytes="7" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="14" call="MPI_Sendrecv" bytes="8" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000007 0.00000007 0.00000007</hent>
<hent key="15" call="MPI_Sendrecv" bytes="9" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000006 0.00000006 0.00000006</hent>
<hent key="16" call="MPI_Sendrecv" bytes="10" orank="2" region="1" callsite="4964" count="1" tid="0">0.00000005 0.00000005 0.00000005</hent>
<hent key="17" call="MPI_Allreduce" bytes="24" orank="-1" region="2" callsite="5067" comm_size="3" count="7" tid="0">0.085190148 0.005206694 0.015983</hent>
<hent key="18" call="MPI_Pcontrol" bytes="0" orank="-1" region="2" callsite="5094" count="1" tid="0">0 0 0</hent>
<hent key="19" call="MPI_Probe" bytes="0" orank="0" region="3" callsite="5160" count="1" tid="0">0.023960019 0.023960019 0.023960019</hent>
<hent key="20" call="MPI_Probe" bytes="0" orank="1" region="3" callsite="5160" count="1" tid="0">0.000000851 0.000000851 0.000000851</hent>
</hash>
<traffic>
<sent region="1" orank="2" count="10" total_bytes="55"/>
<received region="1" orank="2" count="10" total_bytes="55"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/dying" build_id="dd6cd1adcad3139e7921d018d78321910052ee6c" size="24168" mtime_ns="1798520506759806565"/>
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
<timeline step_s="0.002"><mpi>1909 2000 1998 2000 2000 2000 2000 2000 2000 2000 1997 2000 2000 2000 2000 2000 2000 1997 2000 2000 2000 2000 1998 2000 2000 2000 2000 2000 1998 2000 2000 2000 2000 2000 2000 2000 1993 2000 2000 2000 2000 2000 1971 2000 2000 2000 2000 2000 2000 2000 2000 2000 2000 2000 1307</mpi><io>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Abort" orank="-1" region="3" callsite="5427" tid="0" seconds="0"/>
<internal rank="2" logrank="0"/>
</task>
</ipm_job_profile>
