#include "tests/support/catch.hpp"
#include "tools/dev/nvcc/code_size.hpp"

namespace stagesim::tools::nvcc {

TEST_CASE("A listing is counted without its padding and its slow paths") {
    const std::string listing = R"( Function k:
  REG:18 STACK:32 SHARED:0 LOCAL:0
        /*0000*/                   LDC R1, c[0x0][0x28] ;
        /*0010*/              @!P0 BRA 0x30 ;
        /*0020*/                   CALL.REL.NOINC 0x40 ;
        /*0030*/                   EXIT ;
        /*0040*/                   FMUL R2, R2, R3 ;
        /*0050*/                   RET.REL.NODEC R4 0x0 ;
        /*0060*/                   BRA 0x60;
        /*0070*/                   NOP;
)";
    CHECK(parse_listing(listing) == CodeSize{4, 18, 32});
    CHECK_THROWS_WITH(parse_listing("cuobjdump fatal"), ContainsSubstring("no kernel"));
}

} // namespace stagesim::tools::nvcc
