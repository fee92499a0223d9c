#include "sim/timing/trace/ledger.hpp"

namespace stagesim::sim::trace {

void Account::add(const Account& other, double times) {
    for (double Account::* const sum :
         {&Account::executed, &Account::active_lanes, &Account::local_passes, &Account::ideal_local_passes,
          &Account::global_transactions, &Account::ideal_global_transactions, &Account::global_bytes,
          &Account::issued, &Account::in_flight, &Account::waited_for}) {
        this->*sum += times * other.*sum;
    }
    for (std::size_t reason = 0; reason < stalls.size(); ++reason) {
        stalls[reason] += times * other.stalls[reason];
        exposed[reason] += times * other.exposed[reason];
    }
    for (const Cause& cause : other.causes) {
        blame(cause.index, cause.reason, times * cause.cycles);
    }
}

void Ledger::add(const Ledger& other, double times) {
    for (std::size_t index = 0; index < accounts.size(); ++index) {
        accounts[index].add(other.accounts[index], times);
    }
    resident_cycles += times * other.resident_cycles;
}

} // namespace stagesim::sim::trace
