#include "firmware_model/boards/cortex_m/semihosted_port.hpp"

qcortex::firmware::Port& qcortex::board::open_port() {
  static SemihostedPort port("mps2-an505", 20'000'000);
  return port;
}
