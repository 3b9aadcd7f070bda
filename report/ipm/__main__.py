from ipm.cli import main

main(prog_name="ipm")
