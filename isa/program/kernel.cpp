#include <stagesim/kernel.hpp>

#include "isa/program/listing.hpp"
#include "isa/program/verifier.hpp"

namespace stagesim {

Kernel::Kernel(isa::Program program, std::shared_ptr<const detail::KernelOrigin> origin)
    : program_(std::make_shared<const isa::Program>(std::move(program))), origin_(std::move(origin)) {
    isa::verify(*program_);
}

const std::string& Kernel::name() const {
    return program_->name;
}

std::string Kernel::listing() const {
    return isa::listing(*program_);
}

Kernel Kernel::compiled_for(unsigned compute_capability) const {
    const bool is_other = origin_ != nullptr && program_->compute_capability != 0 &&
                          compute_capability != program_->compute_capability;
    return is_other ? origin_->compile(compute_capability) : *this;
}

Kernel Kernel::showing_variables() const {
    return origin_ != nullptr ? origin_->compile_showing_variables() : *this;
}

} // namespace stagesim
