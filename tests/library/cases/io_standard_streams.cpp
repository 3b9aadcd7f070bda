// std::cin looks at each character and puts it back, and std::wcout writes wide characters one by one.
// ranks: 1
// expect: call=file name=numbers bytes_written=48894 bytes_read=48894
// expect: call=file name=stdout bytes_written=13
// stdout: sum 50005000
#include <mpi.h>

#include <cstdio>
#include <fstream>
#include <iostream>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  std::ofstream numbers("numbers");
  for (int number = 1; number <= 10000; number++) numbers << number << '\n';
  numbers.close();
  if (!std::freopen("numbers", "r", stdin) || !std::freopen("stdout", "w", stdout)) return 1;
  long sum = 0;
  for (int number; std::cin >> number;) sum += number;
  std::wcout << L"sum " << sum << std::endl;
  return MPI_Finalize();
}
