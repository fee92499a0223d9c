#pragma once

#include "isa/frontends/clang/compiler/compiler.hpp"
#include "isa/frontends/clang/compiler/error_log.hpp"
#include "isa/frontends/clang/compiler/outline.hpp"

#include <map>
#include <optional>

namespace clang {
class FunctionDecl;
class SourceManager;
class Token;
} // namespace clang

namespace stagesim::isa::compiler {

/// Clang generates no code for a file with an error, and what it recovers cannot be trusted. So the code with
/// errors is omitted and the file is compiled again, until a pass has none. Whatever used the omitted code
/// has an error in the next pass, and is omitted in turn.
class Omissions {
public:
    /// What follows the first `own_bytes` of the main file was added by the importer, and is never omitted.
    explicit Omissions(std::size_t own_bytes) : own_bytes_(own_bytes) {}

    bool is_empty() const { return omitted_.empty(); }

    void start_pass();
    /// Takes each token on its way to the parser, and makes a semicolon of one that is omitted.
    void filter(clang::Token& token);
    /// Takes each function whose body the parser could skip.
    bool skips_body_of(const clang::FunctionDecl& function);

    /// After a pass: whether the place lies in the body of a host function.
    bool is_in_host_body(clang::SourceLocation place, const clang::SourceManager& sources) const;
    /// After a pass: omits the code that has these errors. Returns the messages of those for which that is
    /// impossible or unsafe.
    std::vector<std::string> omit(std::span<const CompileError> errors, const clang::SourceManager& sources);
    /// After a pass: whether it saw as many tokens as the first, so that positions meant the same in both.
    bool is_aligned_with_first_pass() const {
        return omitted_.empty() || tokens_.size() == first_pass_tokens_;
    }

    /// Each message comes after those of `causes`.
    std::vector<OmittedCode> list(std::span<const std::string> causes) const;

private:
    class Planner;

    struct Function {
        std::size_t name_position = 0;
        std::string name;
        bool is_kernel = false;
        bool runs_on_device = false;
    };

    struct Omitted {
        enum class Extent : std::uint8_t {
            declaration,
            body,
            /// Of a kernel template: only the instance that some other omitted code asked for.
            instance,
        };

        Extent extent = Extent::declaration;
        TokenRange tokens;
        OmittedCode code;
        std::vector<std::string> messages;
    };

    /// The last token that does not come after the place.
    std::optional<std::size_t> position_of(clang::SourceLocation place,
                                           const clang::SourceManager& sources) const;
    const Function* function_around(std::size_t position) const;

    std::size_t own_bytes_;
    std::size_t first_pass_tokens_ = 0;
    /// By the position of a declaration's first token, or of a function's name.
    std::map<std::size_t, Omitted> omitted_;

    // These describe the current pass.
    std::vector<SeenToken> tokens_;
    std::vector<Function> functions_;
    std::size_t omitted_until_ = 0;
};

} // namespace stagesim::isa::compiler
