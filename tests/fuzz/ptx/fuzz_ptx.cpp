// Any text is either refused with an Error or becomes a program that passes the verifier.

#include "isa/program/verifier.hpp"
#include "tests/isa/frontends/ptx/registers.hpp"

#include <stagesim/error.hpp>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace stagesim::isa;
    Program program;
    const ptx::Bindings bindings = ptx::test::add_registers(program);
    Builder builder(program);
    try {
        ptx::translate(builder, {data, size}, bindings);
    } catch (const stagesim::Error&) {
        return 0;
    }
    builder.exit();
    verify(program);
    return 0;
}
