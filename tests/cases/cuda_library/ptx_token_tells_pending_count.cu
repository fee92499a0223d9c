// An arrival's token holds the count that was pending before it.
// launch: --grid 1 --block 1
// expect: clean
__global__ void pending() {
  __shared__ uint64_t meeting;
  const unsigned address = __cvta_generic_to_shared(&meeting);
  asm volatile("mbarrier.init.shared.b64 [%0], 5;" ::"r"(address));
  for (unsigned expected = 5; expected > 1; expected -= 2) {
    uint64_t token;
    unsigned count;
    asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 2;" : "=l"(token) : "r"(address));
    asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(count) : "l"(token));
    assert(count == expected);
  }
}
