#include <stagesim/kernel.hpp>

#include "isa/program/listing.hpp"
#include "isa/program/verifier.hpp"

namespace stagesim {

Kernel::Kernel(isa::Program program) : program_(std::make_shared<const isa::Program>(std::move(program))) {
    isa::verify(*program_);
}

const std::string& Kernel::name() const {
    return program_->name;
}

std::string Kernel::listing() const {
    return isa::listing(*program_);
}

} // namespace stagesim
