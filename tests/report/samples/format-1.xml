<?xml version="1.0" encoding="UTF-8"?>
<ipm_job_profile format="1">
<calltable nsections="2">
<section module="MPI" nentries="7">
<entry name="MPI_Allreduce"/>
<entry name="MPI_Barrier"/>
<entry name="MPI_Comm_rank"/>
<entry name="MPI_Finalize"/>
<entry name="MPI_Init"/>
<entry name="MPI_Recv"/>
<entry name="MPI_Send"/>
</section>
<section module="POSIXIO" nentries="3">
<entry name="fwrite"/>
<entry name="fopen"/>
<entry name="fclose"/>
</section>
</calltable>
<task ipm_version="3.0.0" cookie="1798203215-86f4eae9" mpi_rank="0" mpi_size="2" stamp_init="1798203215.860638281" stamp_final="1798203215.861093082" username="user" allocationname="unknown" flags="0" pid="2844" state="finished">
<job nhosts="1" ntasks="2" start="1798203215" final="1798203215" cookie="1798203215-86f4eae9" code="sample">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.000454801" utime="0.000183" stime="0.000111" mtime="0.000030377" calc_s="0.000363169" mpi_s="0.000020308" io_s="0.000061255" lbst_s="0.000010069" gflop="2.198763854" gbyte="0.018291473" omp_num_threads="1" threads="1" init_s="0.120701296" paused_s="0" call_cost_s="0.000000022"/>
<modules nmod="2"><module name="MPI" time="0.000030377"/><module name="POSIXIO" time="0.000061255"/></modules>
<switch bytes_tx="240" bytes_rx="0"/>
<cmdline realpath="/home/user/run/sample" md5sum="">./sample</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_REPORT=none</env>
<regions n="2">
<region label="step" id="1" nexits="1" wtime="0.000156383" utime="0.000098" stime="0.000059" mtime="0.000030277" calc_s="0.000064851" mpi_s="0.000020208" io_s="0.000061255" lbst_s="0.000010069">
<modules nmod="2"><module name="MPI" time="0.000030277"/><module name="POSIXIO" time="0.000061255"/></modules>
<hpm api="IPM" ncounter="1" eventset="0" gflop="6.394556953"><counter name="flops">1000000</counter></hpm>
<func name="MPI_Allreduce" count="1" bytes="8">0.000004939</func>
<func name="MPI_Barrier" count="1" bytes="0">0.000010069</func>
<func name="MPI_Send" count="3" bytes="240">0.000015269</func>
<func name="fwrite" count="1" bytes="400">0.000002585</func>
<func name="fopen" count="1" bytes="0">0.00003754</func>
<func name="fclose" count="1" bytes="0">0.00002113</func>
<regions n="1">
<region label="halo &lt;&amp;&gt;" id="2" nexits="1" wtime="0.00003184" utime="0.000021" stime="0.000013" mtime="0.000015269" calc_s="0.000016571" mpi_s="0.000015269" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000015269"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Send" count="3" bytes="240">0.000015269</func>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000298418" utime="0.000085" stime="0.000052" mtime="0.0000001" calc_s="0.000298318" mpi_s="0.0000001" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.0000001"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.0000001</func>
<func name="MPI_Finalize" count="1" bytes="0">0</func>
<func name="MPI_Init" count="1" bytes="0">0</func>
</region>
</regions>
<hash nlog="11" nkey="11">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4722" count="1" tid="0">0.0000001 0.0000001 0.0000001</hent>
<hent key="2" call="MPI_Finalize" bytes="0" orank="-1" region="0" callsite="5162" count="1" tid="0">0 0 0</hent>
<hent key="3" call="MPI_Init" bytes="0" orank="-1" region="0" callsite="4705" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Allreduce" bytes="8" orank="-1" region="1" callsite="5079" comm_size="2" count="1" tid="0">0.000004939 0.000004939 0.000004939</hent>
<hent key="5" call="MPI_Barrier" bytes="0" orank="-1" region="1" callsite="5142" comm_size="2" count="1" tid="0">0.000010069 0.000010069 0.000010069</hent>
<hent key="6" call="fwrite" bytes="400" orank="-1" region="1" callsite="5003" file="1" count="1" tid="0">0.000002585 0.000002585 0.000002585</hent>
<hent key="7" call="fopen" bytes="0" orank="-1" region="1" callsite="4953" file="1" count="1" tid="0">0.00003754 0.00003754 0.00003754</hent>
<hent key="8" call="fclose" bytes="0" orank="-1" region="1" callsite="5021" file="1" count="1" tid="0">0.00002113 0.00002113 0.00002113</hent>
<hent key="9" call="MPI_Send" bytes="40" orank="1" region="2" callsite="4836" count="1" tid="0">0.00001056 0.00001056 0.00001056</hent>
<hent key="10" call="MPI_Send" bytes="80" orank="1" region="2" callsite="4836" count="1" tid="0">0.00000019 0.00000019 0.00000019</hent>
<hent key="11" call="MPI_Send" bytes="120" orank="1" region="2" callsite="4836" count="1" tid="0">0.000004519 0.000004519 0.000004519</hent>
</hash>
<traffic>
<sent region="2" orank="1" count="3" total_bytes="240"/>
</traffic>
<files>
<file id="1" path="/home/user/run/out.dat" reads="0" bytes_read="0" read_s="0" writes="1" bytes_written="400" write_s="0.000002585" metas="2" meta_s="0.00005867"/>
</files>
<binaries>
<binary id="0" kind="program" path="/home/user/run/sample" build_id="19e890b969c2b5da4132df6a6aaeffef1bff06c6" size="20440" mtime_ns="1798203215708786367"/>
</binaries>
<sites>
<site id="4705" frames="0+1261"/>
<site id="4722" frames="0+1272"/>
<site id="4836" frames="0+12e4"/>
<site id="4953" frames="0+1359"/>
<site id="5003" frames="0+138b"/>
<site id="5021" frames="0+139d"/>
<site id="5079" frames="0+13d7"/>
<site id="5142" frames="0+1416"/>
<site id="5162" frames="0+142a"/>
</sites>
<timeline step_s="0.001"><mpi>20</mpi><io>61</io><lbst>10</lbst></timeline>
<internal rank="0" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798203215-86f4eae9" mpi_rank="1" mpi_size="2" stamp_init="1798203215.860636838" stamp_final="1798203215.861092722" username="user" allocationname="unknown" flags="0" pid="2845" state="finished">
<job nhosts="1" ntasks="2" start="1798203215" final="1798203215" cookie="1798203215-86f4eae9" code="sample">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="0.000455884" utime="0.000122" stime="0.000184" mtime="0.000130754" calc_s="0.00032513" mpi_s="0.000127758" io_s="0" lbst_s="0.000002996" gflop="2.193540462" gbyte="0.017608642" omp_num_threads="1" threads="1" init_s="0.127998596" paused_s="0" call_cost_s="0.000000022"/>
<modules nmod="2"><module name="MPI" time="0.000130754"/><module name="POSIXIO" time="0"/></modules>
<switch bytes_tx="0" bytes_rx="240"/>
<cmdline realpath="/home/user/run/sample" md5sum="">./sample</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_REPORT=none</env>
<regions n="2">
<region label="step" id="1" nexits="1" wtime="0.000164468" utime="0.000066" stime="0.0001" mtime="0.000130704" calc_s="0.000033764" mpi_s="0.000127708" io_s="0" lbst_s="0.000002996">
<modules nmod="2"><module name="MPI" time="0.000130704"/><module name="POSIXIO" time="0"/></modules>
<hpm api="IPM" ncounter="1" eventset="0" gflop="6.080210132"><counter name="flops">1000000</counter></hpm>
<func name="MPI_Allreduce" count="1" bytes="8">0.000098364</func>
<func name="MPI_Barrier" count="1" bytes="0">0.000002996</func>
<func name="MPI_Recv" count="3" bytes="240">0.000029344</func>
<regions n="1">
<region label="halo &lt;&amp;&gt;" id="2" nexits="1" wtime="0.000039955" utime="0.000017" stime="0.000024" mtime="0.000029344" calc_s="0.000010611" mpi_s="0.000029344" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.000029344"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Recv" count="3" bytes="240">0.000029344</func>
</region>
</regions>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.000291416" utime="0.000056" stime="0.000084" mtime="0.00000005" calc_s="0.000291366" mpi_s="0.00000005" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.00000005"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.00000005</func>
<func name="MPI_Finalize" count="1" bytes="0">0</func>
<func name="MPI_Init" count="1" bytes="0">0</func>
</region>
</regions>
<hash nlog="8" nkey="8">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4722" count="1" tid="0">0.00000005 0.00000005 0.00000005</hent>
<hent key="2" call="MPI_Finalize" bytes="0" orank="-1" region="0" callsite="5162" count="1" tid="0">0 0 0</hent>
<hent key="3" call="MPI_Init" bytes="0" orank="-1" region="0" callsite="4705" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Allreduce" bytes="8" orank="-1" region="1" callsite="5079" comm_size="2" count="1" tid="0">0.000098364 0.000098364 0.000098364</hent>
<hent key="5" call="MPI_Barrier" bytes="0" orank="-1" region="1" callsite="5142" comm_size="2" count="1" tid="0">0.000002996 0.000002996 0.000002996</hent>
<hent key="6" call="MPI_Recv" bytes="40" orank="0" region="2" callsite="4892" count="1" tid="0">0.000019416 0.000019416 0.000019416</hent>
<hent key="7" call="MPI_Recv" bytes="80" orank="0" region="2" callsite="4892" count="1" tid="0">0.000004959 0.000004959 0.000004959</hent>
<hent key="8" call="MPI_Recv" bytes="120" orank="0" region="2" callsite="4892" count="1" tid="0">0.000004969 0.000004969 0.000004969</hent>
</hash>
<traffic>
<received region="2" orank="0" count="3" total_bytes="240"/>
</traffic>
<files>
</files>
<binaries>
<binary id="0" kind="program" path="/home/user/run/sample" build_id="19e890b969c2b5da4132df6a6aaeffef1bff06c6" size="20440" mtime_ns="1798203215708786367"/>
</binaries>
<sites>
<site id="4705" frames="0+1261"/>
<site id="4722" frames="0+1272"/>
<site id="4892" frames="0+131c"/>
<site id="5079" frames="0+13d7"/>
<site id="5142" frames="0+1416"/>
<site id="5162" frames="0+142a"/>
</sites>
<timeline step_s="0.001"><mpi>128</mpi><io>0</io><lbst>3</lbst></timeline>
<internal rank="1" logrank="0"/>
</task>
</ipm_job_profile>
