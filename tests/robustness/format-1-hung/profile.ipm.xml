<?xml version="1.0" encoding="UTF-8"?>
<ipm_job_profile format="1" partial="1">
<calltable nsections="2">
<section module="MPI" nentries="7">
<entry name="MPI_Barrier"/>
<entry name="MPI_Bcast"/>
<entry name="MPI_Comm_rank"/>
<entry name="MPI_Comm_split"/>
<entry name="MPI_Init"/>
<entry name="MPI_Irecv"/>
<entry name="MPI_Pcontrol"/>
</section>
<section module="POSIXIO" nentries="3">
<entry name="fwrite"/>
<entry name="fopen"/>
<entry name="fclose"/>
</section>
</calltable>
<task ipm_version="3.0.0" cookie="1798280108-56134c9e75e2f" mpi_rank="0" mpi_size="5" stamp_init="1798280108.377846457" stamp_final="1798280110.518709063" username="root" allocationname="unknown" flags="0" pid="17005" state="dead">
<job nhosts="1" ntasks="5" start="1798280108" final="1798280110" cookie="1798280108-56134c9e75e2f" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="2.140862606" mtime="2.140597375" calc_s="0.000227338" mpi_s="2.100789741" io_s="0.000037893" lbst_s="0.039807634" gflop="0" omp_num_threads="1" threads="1" init_s="0.52382082" paused_s="0" call_cost_s="0.00000003"/>
<modules nmod="2"><module name="MPI" time="2.140597375"/><module name="POSIXIO" time="0.000037893"/></modules>
<switch bytes_tx="0" bytes_rx="0"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="2">
<region label="step" id="1" nexits="0" wtime="2.059856469" mtime="2.059676699" calc_s="0.000141877" mpi_s="2.019869065" io_s="0.000037893" lbst_s="0.039807634" open="1">
<modules nmod="2"><module name="MPI" time="2.059676699"/><module name="POSIXIO" time="0.000037893"/></modules>
<func name="MPI_Barrier" count="1" bytes="0">0.039807634</func>
<func name="MPI_Bcast" count="1" bytes="4">0.00001229</func>
<func name="MPI_Irecv" count="1" bytes="0">0.00000491</func>
<func name="fwrite" count="1" bytes="5">0.000004184</func>
<func name="fopen" count="1" bytes="0">0.000021033</func>
<func name="fclose" count="1" bytes="0">0.000012676</func>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.081006137" mtime="0.080920676" calc_s="0.000085461" mpi_s="0.080920676" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.080920676"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000000207</func>
<func name="MPI_Comm_split" count="1" bytes="0">0.080920469</func>
<func name="MPI_Init" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
</region>
</regions>
<hash nlog="10" nkey="10">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4664" count="1" tid="0">0.000000207 0.000000207 0.000000207</hent>
<hent key="2" call="MPI_Comm_split" bytes="0" orank="-1" region="0" callsite="4708" comm_size="5" count="1" tid="0">0.080920469 0.080920469 0.080920469</hent>
<hent key="3" call="MPI_Init" bytes="0" orank="-1" region="0" callsite="4647" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4733" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Barrier" bytes="0" orank="-1" region="1" callsite="4849" comm_size="5" count="1" tid="0">0.039807634 0.039807634 0.039807634</hent>
<hent key="6" call="MPI_Bcast" bytes="4" orank="0" region="1" callsite="4839" comm_size="3" count="1" tid="0">0.00001229 0.00001229 0.00001229</hent>
<hent key="7" call="MPI_Irecv" bytes="0" orank="4" region="1" callsite="4897" count="1" tid="0" pending="1">0.00000491 0.00000491 0.00000491</hent>
<hent key="8" call="fwrite" bytes="5" orank="-1" region="1" callsite="4794" file="1" count="1" tid="0">0.000004184 0.000004184 0.000004184</hent>
<hent key="9" call="fopen" bytes="0" orank="-1" region="1" callsite="4758" file="1" count="1" tid="0">0.000021033 0.000021033 0.000021033</hent>
<hent key="10" call="fclose" bytes="0" orank="-1" region="1" callsite="4806" file="1" count="1" tid="0">0.000012676 0.000012676 0.000012676</hent>
</hash>
<traffic>
</traffic>
<files>
<file id="1" path="/srv/job/out.dat" reads="0" bytes_read="0" read_s="0" writes="1" bytes_written="5" write_s="0.000004184" metas="2" meta_s="0.000033709"/>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="ba08a9e2a080024ad92d71cbc38493ff3dd90c0d" size="16552" mtime_ns="1798280107719849609"/>
</binaries>
<sites>
<site id="4647" frames="0+1227"/>
<site id="4664" frames="0+1238"/>
<site id="4708" frames="0+1264"/>
<site id="4733" frames="0+127d"/>
<site id="4758" frames="0+1296"/>
<site id="4794" frames="0+12ba"/>
<site id="4806" frames="0+12c6"/>
<site id="4839" frames="0+12e7"/>
<site id="4849" frames="0+12f1"/>
<site id="4897" frames="0+1321"/>
<site id="4999" frames="0+1387"/>
</sites>
<timeline step_s="0.064"><mpi>63980 23948 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 28863</mpi><io>0 38 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 39808 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Allreduce" orank="-1" region="1" callsite="4999" comm_size="3" tid="0" seconds="2.019851865" members="0-4:2"/>
<internal rank="0" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798280108-56134c9e75e2f" mpi_rank="1" mpi_size="5" stamp_init="1798280108.382883276" stamp_final="1798280110.518709063" username="root" allocationname="unknown" flags="0" pid="17006" state="dead">
<job nhosts="1" ntasks="5" start="1798280108" final="1798280110" cookie="1798280108-56134c9e75e2f" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="2.135825787" mtime="2.135550958" calc_s="0.000216215" mpi_s="2.083801892" io_s="0.000058614" lbst_s="0.051749066" gflop="0" omp_num_threads="1" threads="1" init_s="0.569903184" paused_s="0" call_cost_s="0.000000028"/>
<modules nmod="2"><module name="MPI" time="2.135550958"/><module name="POSIXIO" time="0.000058614"/></modules>
<switch bytes_tx="0" bytes_rx="0"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="2">
<region label="step" id="1" nexits="0" wtime="2.063780771" mtime="2.063599939" calc_s="0.000122218" mpi_s="2.011850873" io_s="0.000058614" lbst_s="0.051749066" open="1">
<modules nmod="2"><module name="MPI" time="2.063599939"/><module name="POSIXIO" time="0.000058614"/></modules>
<func name="MPI_Barrier" count="1" bytes="0">0.051749066</func>
<func name="MPI_Bcast" count="1" bytes="4">0.000011997</func>
<func name="MPI_Irecv" count="1" bytes="0">0.000005083</func>
<func name="fwrite" count="1" bytes="5">0.000003723</func>
<func name="fopen" count="1" bytes="0">0.000027356</func>
<func name="fclose" count="1" bytes="0">0.000027535</func>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.072045016" mtime="0.071951019" calc_s="0.000093997" mpi_s="0.071951019" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.071951019"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000000221</func>
<func name="MPI_Comm_split" count="1" bytes="0">0.071950798</func>
<func name="MPI_Init" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
</region>
</regions>
<hash nlog="10" nkey="10">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4664" count="1" tid="0">0.000000221 0.000000221 0.000000221</hent>
<hent key="2" call="MPI_Comm_split" bytes="0" orank="-1" region="0" callsite="4708" comm_size="5" count="1" tid="0">0.071950798 0.071950798 0.071950798</hent>
<hent key="3" call="MPI_Init" bytes="0" orank="-1" region="0" callsite="4647" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4733" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Barrier" bytes="0" orank="-1" region="1" callsite="4849" comm_size="5" count="1" tid="0">0.051749066 0.051749066 0.051749066</hent>
<hent key="6" call="MPI_Bcast" bytes="4" orank="1" region="1" callsite="4839" comm_size="2" count="1" tid="0">0.000011997 0.000011997 0.000011997</hent>
<hent key="7" call="MPI_Irecv" bytes="0" orank="4" region="1" callsite="4897" count="1" tid="0" pending="1">0.000005083 0.000005083 0.000005083</hent>
<hent key="8" call="fwrite" bytes="5" orank="-1" region="1" callsite="4794" file="1" count="1" tid="0">0.000003723 0.000003723 0.000003723</hent>
<hent key="9" call="fopen" bytes="0" orank="-1" region="1" callsite="4758" file="1" count="1" tid="0">0.000027356 0.000027356 0.000027356</hent>
<hent key="10" call="fclose" bytes="0" orank="-1" region="1" callsite="4806" file="1" count="1" tid="0">0.000027535 0.000027535 0.000027535</hent>
</hash>
<traffic>
</traffic>
<files>
<file id="1" path="/srv/job/out.dat" reads="0" bytes_read="0" read_s="0" writes="1" bytes_written="5" write_s="0.000003723" metas="2" meta_s="0.000054891"/>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="ba08a9e2a080024ad92d71cbc38493ff3dd90c0d" size="16552" mtime_ns="1798280107719849609"/>
</binaries>
<sites>
<site id="4647" frames="0+1227"/>
<site id="4664" frames="0+1238"/>
<site id="4708" frames="0+1264"/>
<site id="4733" frames="0+127d"/>
<site id="4758" frames="0+1296"/>
<site id="4794" frames="0+12ba"/>
<site id="4806" frames="0+12c6"/>
<site id="4839" frames="0+12e7"/>
<site id="4849" frames="0+12f1"/>
<site id="4897" frames="0+1321"/>
<site id="4961" frames="0+1361"/>
</sites>
<timeline step_s="0.064"><mpi>63982 11994 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 23826</mpi><io>0 59 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 51749 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Wait" orank="4" region="1" callsite="4961" tid="0" seconds="2.011833793"/>
<internal rank="1" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798280108-56134c9e75e2f" mpi_rank="2" mpi_size="5" stamp_init="1798280108.380710238" stamp_final="1798280110.518709063" username="root" allocationname="unknown" flags="0" pid="17007" state="dead">
<job nhosts="1" ntasks="5" start="1798280108" final="1798280110" cookie="1798280108-56134c9e75e2f" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="2.137998825" mtime="2.137764632" calc_s="0.000187879" mpi_s="2.081925611" io_s="0.000046314" lbst_s="0.055839021" gflop="0" omp_num_threads="1" threads="1" init_s="0.554280631" paused_s="0" call_cost_s="0.000000028"/>
<modules nmod="2"><module name="MPI" time="2.137764632"/><module name="POSIXIO" time="0.000046314"/></modules>
<switch bytes_tx="0" bytes_rx="0"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="2">
<region label="step" id="1" nexits="0" wtime="2.059854926" mtime="2.059706942" calc_s="0.00010167" mpi_s="2.003867921" io_s="0.000046314" lbst_s="0.055839021" open="1">
<modules nmod="2"><module name="MPI" time="2.059706942"/><module name="POSIXIO" time="0.000046314"/></modules>
<func name="MPI_Barrier" count="1" bytes="0">0.055839021</func>
<func name="MPI_Bcast" count="1" bytes="4">0.000012634</func>
<func name="MPI_Irecv" count="1" bytes="0">0.000002215</func>
<func name="fwrite" count="1" bytes="5">0.000003452</func>
<func name="fopen" count="1" bytes="0">0.00002082</func>
<func name="fclose" count="1" bytes="0">0.000022042</func>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.078143899" mtime="0.07805769" calc_s="0.000086209" mpi_s="0.07805769" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.07805769"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000000099</func>
<func name="MPI_Comm_split" count="1" bytes="0">0.078057591</func>
<func name="MPI_Init" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
</region>
</regions>
<hash nlog="10" nkey="10">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4664" count="1" tid="0">0.000000099 0.000000099 0.000000099</hent>
<hent key="2" call="MPI_Comm_split" bytes="0" orank="-1" region="0" callsite="4708" comm_size="5" count="1" tid="0">0.078057591 0.078057591 0.078057591</hent>
<hent key="3" call="MPI_Init" bytes="0" orank="-1" region="0" callsite="4647" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4733" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Barrier" bytes="0" orank="-1" region="1" callsite="4849" comm_size="5" count="1" tid="0">0.055839021 0.055839021 0.055839021</hent>
<hent key="6" call="MPI_Bcast" bytes="4" orank="0" region="1" callsite="4839" comm_size="3" count="1" tid="0">0.000012634 0.000012634 0.000012634</hent>
<hent key="7" call="MPI_Irecv" bytes="0" orank="4" region="1" callsite="4897" count="1" tid="0" pending="1">0.000002215 0.000002215 0.000002215</hent>
<hent key="8" call="fwrite" bytes="5" orank="-1" region="1" callsite="4794" file="1" count="1" tid="0">0.000003452 0.000003452 0.000003452</hent>
<hent key="9" call="fopen" bytes="0" orank="-1" region="1" callsite="4758" file="1" count="1" tid="0">0.00002082 0.00002082 0.00002082</hent>
<hent key="10" call="fclose" bytes="0" orank="-1" region="1" callsite="4806" file="1" count="1" tid="0">0.000022042 0.000022042 0.000022042</hent>
</hash>
<traffic>
</traffic>
<files>
<file id="1" path="/srv/job/out.dat" reads="0" bytes_read="0" read_s="0" writes="1" bytes_written="5" write_s="0.000003452" metas="2" meta_s="0.000042862"/>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="ba08a9e2a080024ad92d71cbc38493ff3dd90c0d" size="16552" mtime_ns="1798280107719849609"/>
</binaries>
<sites>
<site id="4647" frames="0+1227"/>
<site id="4664" frames="0+1238"/>
<site id="4708" frames="0+1264"/>
<site id="4733" frames="0+127d"/>
<site id="4758" frames="0+1296"/>
<site id="4794" frames="0+12ba"/>
<site id="4806" frames="0+12c6"/>
<site id="4839" frames="0+12e7"/>
<site id="4849" frames="0+12f1"/>
<site id="4897" frames="0+1321"/>
<site id="4999" frames="0+1387"/>
</sites>
<timeline step_s="0.064"><mpi>63980 14090 57856 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 25999</mpi><io>0 46 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 49723 6116 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Allreduce" orank="-1" region="1" callsite="4999" comm_size="3" tid="0" seconds="2.003853072" members="0-4:2"/>
<internal rank="2" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798280108-56134c9e75e2f" mpi_rank="3" mpi_size="5" stamp_init="1798280108.382882008" stamp_final="1798280110.518709063" username="root" allocationname="unknown" flags="0" pid="17008" state="dead">
<job nhosts="1" ntasks="5" start="1798280108" final="1798280110" cookie="1798280108-56134c9e75e2f" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="2.135827055" mtime="2.135529077" calc_s="0.000225639" mpi_s="2.051834853" io_s="0.000072339" lbst_s="0.083694224" gflop="0" omp_num_threads="1" threads="1" init_s="0.573864429" paused_s="0" call_cost_s="0.000000031"/>
<modules nmod="2"><module name="MPI" time="2.135529077"/><module name="POSIXIO" time="0.000072339"/></modules>
<switch bytes_tx="0" bytes_rx="0"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="2">
<region label="step" id="1" nexits="0" wtime="2.063799285" mtime="2.063575985" calc_s="0.000150961" mpi_s="1.979881761" io_s="0.000072339" lbst_s="0.083694224" open="1">
<modules nmod="2"><module name="MPI" time="2.063575985"/><module name="POSIXIO" time="0.000072339"/></modules>
<func name="MPI_Barrier" count="1" bytes="0">0.083694224</func>
<func name="MPI_Bcast" count="1" bytes="4">0.00002117</func>
<func name="MPI_Irecv" count="1" bytes="0">0.000006484</func>
<func name="fwrite" count="1" bytes="5">0.000004239</func>
<func name="fopen" count="1" bytes="0">0.000044626</func>
<func name="fclose" count="1" bytes="0">0.000023474</func>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.07202777" mtime="0.071953092" calc_s="0.000074678" mpi_s="0.071953092" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.071953092"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000000098</func>
<func name="MPI_Comm_split" count="1" bytes="0">0.071952994</func>
<func name="MPI_Init" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
</region>
</regions>
<hash nlog="10" nkey="10">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4664" count="1" tid="0">0.000000098 0.000000098 0.000000098</hent>
<hent key="2" call="MPI_Comm_split" bytes="0" orank="-1" region="0" callsite="4708" comm_size="5" count="1" tid="0">0.071952994 0.071952994 0.071952994</hent>
<hent key="3" call="MPI_Init" bytes="0" orank="-1" region="0" callsite="4647" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4733" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Barrier" bytes="0" orank="-1" region="1" callsite="4849" comm_size="5" count="1" tid="0">0.083694224 0.083694224 0.083694224</hent>
<hent key="6" call="MPI_Bcast" bytes="4" orank="1" region="1" callsite="4839" comm_size="2" count="1" tid="0">0.00002117 0.00002117 0.00002117</hent>
<hent key="7" call="MPI_Irecv" bytes="0" orank="4" region="1" callsite="4897" count="1" tid="0" pending="1">0.000006484 0.000006484 0.000006484</hent>
<hent key="8" call="fwrite" bytes="5" orank="-1" region="1" callsite="4794" file="1" count="1" tid="0">0.000004239 0.000004239 0.000004239</hent>
<hent key="9" call="fopen" bytes="0" orank="-1" region="1" callsite="4758" file="1" count="1" tid="0">0.000044626 0.000044626 0.000044626</hent>
<hent key="10" call="fclose" bytes="0" orank="-1" region="1" callsite="4806" file="1" count="1" tid="0">0.000023474 0.000023474 0.000023474</hent>
</hash>
<traffic>
</traffic>
<files>
<file id="1" path="/srv/job/out.dat" reads="0" bytes_read="0" read_s="0" writes="1" bytes_written="5" write_s="0.000004239" metas="2" meta_s="0.0000681"/>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="ba08a9e2a080024ad92d71cbc38493ff3dd90c0d" size="16552" mtime_ns="1798280107719849609"/>
</binaries>
<sites>
<site id="4647" frames="0+1227"/>
<site id="4664" frames="0+1238"/>
<site id="4708" frames="0+1264"/>
<site id="4733" frames="0+127d"/>
<site id="4758" frames="0+1296"/>
<site id="4794" frames="0+12ba"/>
<site id="4806" frames="0+12c6"/>
<site id="4839" frames="0+12e7"/>
<site id="4849" frames="0+12f1"/>
<site id="4897" frames="0+1321"/>
<site id="4961" frames="0+1361"/>
</sites>
<timeline step_s="0.064"><mpi>63983 7991 36034 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 64000 23827</mpi><io>0 72 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 55803 27891 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Wait" orank="4" region="1" callsite="4961" tid="0" seconds="1.979854107"/>
<internal rank="3" logrank="0"/>
</task>
<task ipm_version="3.0.0" cookie="1798280108-56134c9e75e2f" mpi_rank="4" mpi_size="5" stamp_init="1798280108.378563602" stamp_final="1798280110.518709063" username="root" allocationname="unknown" flags="0" pid="17009" state="dead">
<job nhosts="1" ntasks="5" start="1798280108" final="1798280110" cookie="1798280108-56134c9e75e2f" code="solver">unknown</job>
<host mach_name="x86_64" mach_info="x86_64_Linux">node00</host>
<perf wtime="2.140145461" mtime="0.135991758" calc_s="2.00411721" mpi_s="0.088235672" io_s="0.000036493" lbst_s="0.047756086" gflop="0" omp_num_threads="1" threads="1" init_s="0.539065337" paused_s="0" call_cost_s="0.00000003"/>
<modules nmod="2"><module name="MPI" time="0.135991758"/><module name="POSIXIO" time="0.000036493"/></modules>
<switch bytes_tx="0" bytes_rx="0"/>
<cmdline realpath="/srv/job/solver" md5sum="">./solver</cmdline>
<mpi_library>MPICH Version: 4.0.2</mpi_library>
<env>IPM_SPOOL=spool</env>
<regions n="2">
<region label="step" id="1" nexits="0" wtime="2.05185612" mtime="0.047775182" calc_s="2.004044445" mpi_s="0.000019096" io_s="0.000036493" lbst_s="0.047756086" open="1">
<modules nmod="2"><module name="MPI" time="0.047775182"/><module name="POSIXIO" time="0.000036493"/></modules>
<func name="MPI_Barrier" count="1" bytes="0">0.047756086</func>
<func name="MPI_Bcast" count="1" bytes="4">0.000013925</func>
<func name="MPI_Irecv" count="1" bytes="0">0.000005171</func>
<func name="fwrite" count="1" bytes="5">0.000003871</func>
<func name="fopen" count="1" bytes="0">0.000019859</func>
<func name="fclose" count="1" bytes="0">0.000012763</func>
</region>
<region label="ipm_noregion" id="0" nexits="1" wtime="0.088289341" mtime="0.088216576" calc_s="0.000072765" mpi_s="0.088216576" io_s="0" lbst_s="0">
<modules nmod="2"><module name="MPI" time="0.088216576"/><module name="POSIXIO" time="0"/></modules>
<func name="MPI_Comm_rank" count="1" bytes="0">0.000000114</func>
<func name="MPI_Comm_split" count="1" bytes="0">0.088216462</func>
<func name="MPI_Init" count="1" bytes="0">0</func>
<func name="MPI_Pcontrol" count="1" bytes="0">0</func>
</region>
</regions>
<hash nlog="10" nkey="10">
<hent key="1" call="MPI_Comm_rank" bytes="0" orank="-1" region="0" callsite="4664" count="1" tid="0">0.000000114 0.000000114 0.000000114</hent>
<hent key="2" call="MPI_Comm_split" bytes="0" orank="-1" region="0" callsite="4708" comm_size="5" count="1" tid="0">0.088216462 0.088216462 0.088216462</hent>
<hent key="3" call="MPI_Init" bytes="0" orank="-1" region="0" callsite="4647" count="1" tid="0">0 0 0</hent>
<hent key="4" call="MPI_Pcontrol" bytes="0" orank="-1" region="0" callsite="4733" count="1" tid="0">0 0 0</hent>
<hent key="5" call="MPI_Barrier" bytes="0" orank="-1" region="1" callsite="4849" comm_size="5" count="1" tid="0">0.047756086 0.047756086 0.047756086</hent>
<hent key="6" call="MPI_Bcast" bytes="4" orank="0" region="1" callsite="4839" comm_size="3" count="1" tid="0">0.000013925 0.000013925 0.000013925</hent>
<hent key="7" call="MPI_Irecv" bytes="0" orank="4" region="1" callsite="4897" count="1" tid="0" pending="1">0.000005171 0.000005171 0.000005171</hent>
<hent key="8" call="fwrite" bytes="5" orank="-1" region="1" callsite="4794" file="1" count="1" tid="0">0.000003871 0.000003871 0.000003871</hent>
<hent key="9" call="fopen" bytes="0" orank="-1" region="1" callsite="4758" file="1" count="1" tid="0">0.000019859 0.000019859 0.000019859</hent>
<hent key="10" call="fclose" bytes="0" orank="-1" region="1" callsite="4806" file="1" count="1" tid="0">0.000012763 0.000012763 0.000012763</hent>
</hash>
<traffic>
</traffic>
<files>
<file id="1" path="/srv/job/out.dat" reads="0" bytes_read="0" read_s="0" writes="1" bytes_written="5" write_s="0.000003871" metas="2" meta_s="0.000032622"/>
</files>
<binaries>
<binary id="0" kind="program" path="/srv/job/solver" build_id="ba08a9e2a080024ad92d71cbc38493ff3dd90c0d" size="16552" mtime_ns="1798280107719849609"/>
</binaries>
<sites>
<site id="4647" frames="0+1227"/>
<site id="4664" frames="0+1238"/>
<site id="4708" frames="0+1264"/>
<site id="4733" frames="0+127d"/>
<site id="4758" frames="0+1296"/>
<site id="4794" frames="0+12ba"/>
<site id="4806" frames="0+12c6"/>
<site id="4839" frames="0+12e7"/>
<site id="4849" frames="0+12f1"/>
<site id="4897" frames="0+1321"/>
<site id="4934" frames="0+1346"/>
</sites>
<timeline step_s="0.064"><mpi>63985 24245 5 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</mpi><io>0 36 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</io><lbst>0 39588 8168 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0</lbst></timeline>
<calling call="MPI_Abort" orank="-1" region="1" callsite="4934" tid="0" seconds="0"/>
<internal rank="4" logrank="0"/>
</task>
</ipm_job_profile>
