#pragma once

#include <memory>
#include <string>

namespace stagesim {

namespace isa {
struct Program;
}

class Kernel;

namespace detail {

/// The way back to an imported kernel's source.
class KernelOrigin {
public:
    virtual ~KernelOrigin() = default;

    virtual Kernel compile(unsigned compute_capability) const = 0;
    virtual Kernel compile_showing_variables() const = 0;
};

} // namespace detail

/// A recorded or imported kernel. It is immutable and cheap to copy.
class Kernel {
public:
    explicit Kernel(isa::Program program, std::shared_ptr<const detail::KernelOrigin> origin = nullptr);

    const std::string& name() const;
    /// The instructions as written, before any device's lowering.
    std::string listing() const;
    /// A CUDA kernel as it is compiled for this compute capability, times ten; any other kernel as it is. A
    /// Session calls this for its device.
    Kernel compiled_for(unsigned compute_capability) const;
    /// For stagesim's own modules: the type is not part of the public interface.
    const isa::Program& program() const { return *program_; }
    /// Likewise: an imported kernel with markers that show its variables; any other kernel as it is.
    Kernel showing_variables() const;

private:
    std::shared_ptr<const isa::Program> program_;
    std::shared_ptr<const detail::KernelOrigin> origin_;
};

} // namespace stagesim
