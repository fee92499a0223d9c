#include "isa/frontends/clang/compiler/omissions.hpp"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/StringSet.h>

namespace stagesim::isa::compiler {
namespace {

/// Omitting tokens does not stop the preprocessor from reading them.
bool is_from_preprocessor(const CompileError& error) {
    return error.kind >= clang::diag::DIAG_START_LEX && error.kind < clang::diag::DIAG_START_PARSE;
}

/// At file scope, this says that the file's settings are wrong for every kernel.
bool is_failed_assertion(const CompileError& error) {
    return error.kind == clang::diag::err_static_assert_failed ||
           error.kind == clang::diag::err_static_assert_requirement_failed;
}

/// Whether a kernel that used this declaration could quietly take another of the same name in its place: an
/// overload, a primary template, or a name of an outer scope.
bool may_be_replaced(const Declaration& declaration) {
    return declaration.is_function ? declaration.is_for_device
                                   : declaration.is_template || declaration.is_in_namespace;
}

} // namespace

/// Decides what to omit for the errors of one pass.
class Omissions::Planner {
public:
    Planner(Omissions& omissions, const clang::SourceManager& sources)
        : omissions_(omissions), earlier_(omissions.omitted_), tokens_(omissions.tokens_), sources_(sources),
          declarations_(outline(tokens_)) {}

    void omit_code_with(const CompileError& error) {
        std::vector<std::size_t> trail;
        for (const clang::SourceLocation place : error.trail) {
            if (const std::optional<std::size_t> position = omissions_.position_of(place, sources_)) {
                trail.push_back(*position);
            }
        }
        if (trail.empty() || is_from_preprocessor(error)) {
            unmendable.push_back(error.text);
            return;
        }
        // A template may be right for other arguments, so the blame goes to the code that asked for it.
        const auto blamed = std::find_if(trail.begin(), trail.end() - 1, [&](std::size_t position) {
            const Function* function = omissions_.function_around(position);
            return function != nullptr && !function->runs_on_device && !is_in_library(position);
        });
        if (is_failed_assertion(error) && trail.size() == 1 &&
            omissions_.function_around(*blamed) == nullptr) {
            unmendable.push_back(error.text);
            return;
        }
        omit_around(*blamed, {error.text});
        for (auto position = trail.begin(); position != blamed; ++position) {
            if (const Function* function = omissions_.function_around(*position);
                function != nullptr && function->is_kernel) {
                note_failed_instance(*function, error.text);
            }
        }
    }

    std::vector<std::string> unmendable;

private:
    bool is_in_library(std::size_t position) const {
        return sources_.isInSystemHeader(sources_.getExpansionLoc(tokens_[position].location));
    }

    bool is_added_by_importer(std::size_t position) const {
        const auto [file, offset] = sources_.getDecomposedExpansionLoc(tokens_[position].location);
        return file == sources_.getMainFileID() && offset >= omissions_.own_bytes_;
    }

    const Declaration* declaration_around(std::size_t position) const {
        const auto found = llvm::partition_point(declarations_, [&](const Declaration& declaration) {
            return declaration.tokens.end <= position;
        });
        return found != declarations_.end() && found->tokens.contains(position) ? &*found : nullptr;
    }

    /// The messages of the declarations that earlier passes omitted, and that these tokens name.
    std::vector<std::string> causes_within(TokenRange range) const {
        llvm::StringSet<> names;
        for (std::size_t position = range.begin; position < range.end; ++position) {
            names.insert(tokens_[position].name);
        }
        std::vector<std::string> causes;
        for (const auto& [position, omitted] : earlier_) {
            if (omitted.extent == Omitted::Extent::declaration && !omitted.code.name.empty() &&
                names.contains(omitted.code.name)) {
                llvm::append_range(causes, omitted.messages);
            }
        }
        return causes;
    }

    bool was_omitted(std::size_t key) const {
        const auto found = earlier_.find(key);
        return found != earlier_.end() && found->second.extent != Omitted::Extent::instance;
    }

    /// Returns whether it is new.
    bool record(std::size_t key, Omitted omitted, const std::vector<std::string>& messages) {
        Omitted& entry = omissions_.omitted_[key];
        const bool is_new = entry.messages.empty() || entry.extent == Omitted::Extent::instance;
        if (is_new) {
            entry = std::move(omitted);
            entry.messages = causes_within(entry.tokens);
        }
        llvm::append_range(entry.messages, messages);
        return is_new;
    }

    static OmittedCode code_of(const Function& function) {
        return {.name = function.name,
                .is_kernel = function.is_kernel,
                .runs_on_device = function.runs_on_device};
    }

    void note_failed_instance(const Function& kernel, const std::string& message) {
        omissions_.omitted_.try_emplace(
            kernel.name_position,
            Omitted{.extent = Omitted::Extent::instance, .code = code_of(kernel), .messages = {message}});
    }

    /// Omitting only a body keeps the function's declaration, so every other line means what it did.
    void omit_around(std::size_t position, const std::vector<std::string>& messages) {
        const Function* function = omissions_.function_around(position);
        if (function != nullptr && !was_omitted(function->name_position)) {
            record(function->name_position,
                   {Omitted::Extent::body, body_after(tokens_, function->name_position), code_of(*function)},
                   messages);
            return;
        }
        const Declaration* declaration = declaration_around(position);
        if (declaration == nullptr || !can_omit(*declaration)) {
            if (declaration != nullptr) {
                llvm::append_range(unmendable, causes_within(declaration->tokens));
            }
            llvm::append_range(unmendable, messages);
            return;
        }
        const OmittedCode code{.name = declaration->name.str(),
                               .is_kernel = declaration->is_kernel && declaration->is_function,
                               .runs_on_device = declaration->is_kernel || declaration->is_for_device};
        if (record(declaration->tokens.begin, {Omitted::Extent::declaration, declaration->tokens, code},
                   messages)) {
            omit_users_of_replacements(*declaration);
        }
    }

    bool can_omit(const Declaration& declaration) const {
        // The users of an operator do not name it. They can be found only if one of its types is gone too.
        const bool has_hidden_users = declaration.name == "operator" && declaration.is_for_device &&
                                      causes_within(declaration.tokens).empty();
        return declaration.is_complete && !has_hidden_users && !was_omitted(declaration.tokens.begin) &&
               !is_added_by_importer(declaration.tokens.end - 1);
    }

    /// If another declaration has the same name, all code that uses the name is omitted too.
    void omit_users_of_replacements(const Declaration& gone) {
        const auto is_namesake = [&](const Declaration& other) {
            return &other != &gone && other.name == gone.name;
        };
        if (gone.name.empty() || !may_be_replaced(gone) || llvm::none_of(declarations_, is_namesake)) {
            return;
        }
        const std::vector<std::string> messages = omissions_.omitted_.at(gone.tokens.begin).messages;
        for (std::size_t position = 0; position < tokens_.size(); ++position) {
            const auto is_gone = [&](const auto& entry) {
                return entry.second.tokens.contains(position);
            };
            if (tokens_[position].name == gone.name && !is_in_library(position) &&
                llvm::none_of(omissions_.omitted_, is_gone)) {
                omit_around(position, messages);
            }
        }
    }

    Omissions& omissions_;
    const std::map<std::size_t, Omitted> earlier_;
    std::span<const SeenToken> tokens_;
    const clang::SourceManager& sources_;
    std::vector<Declaration> declarations_;
};

void Omissions::start_pass() {
    tokens_.clear();
    functions_.clear();
    omitted_until_ = 0;
}

void Omissions::filter(clang::Token& token) {
    if (token.is(clang::tok::eof)) {
        return;
    }
    const std::size_t position = tokens_.size();
    const clang::SourceLocation location = token.getLocation();
    tokens_.push_back({token.getKind(), location,
                       token.is(clang::tok::identifier) ? token.getIdentifierInfo()->getName() : ""});
    if (const auto found = omitted_.find(position);
        found != omitted_.end() && found->second.extent == Omitted::Extent::declaration) {
        omitted_until_ = found->second.tokens.end;
    }
    if (position < omitted_until_) {
        token.startToken();
        token.setKind(clang::tok::semi);
        token.setLocation(location);
    }
}

bool Omissions::skips_body_of(const clang::FunctionDecl& function) {
    const auto name = llvm::find_if(llvm::reverse(tokens_), [&](const SeenToken& token) {
        return token.location == function.getLocation();
    });
    if (name == tokens_.rend()) {
        return false;
    }
    const std::size_t position = tokens_.rend() - name - 1;
    const bool is_kernel = function.hasAttr<clang::CUDAGlobalAttr>();
    functions_.push_back({position, function.getNameAsString(), is_kernel,
                          is_kernel || function.hasAttr<clang::CUDADeviceAttr>()});
    const auto found = omitted_.find(position);
    return found != omitted_.end() && found->second.extent == Omitted::Extent::body;
}

bool Omissions::is_in_host_body(clang::SourceLocation place, const clang::SourceManager& sources) const {
    const std::optional<std::size_t> position = position_of(place, sources);
    // The place lies between two tokens, so the one that follows it must be in the body as well.
    const Function* function = position ? function_around(*position) : nullptr;
    return function != nullptr && !function->runs_on_device && function == function_around(*position + 1);
}

std::vector<std::string> Omissions::omit(std::span<const CompileError> errors,
                                         const clang::SourceManager& sources) {
    first_pass_tokens_ = omitted_.empty() ? tokens_.size() : first_pass_tokens_;
    Planner planner(*this, sources);
    for (const CompileError& error : errors) {
        planner.omit_code_with(error);
    }
    return planner.unmendable;
}

std::vector<OmittedCode> Omissions::list(std::span<const std::string> causes) const {
    std::vector<OmittedCode> all;
    for (const auto& [position, omitted] : omitted_) {
        std::vector<std::string> messages(causes.begin(), causes.end());
        llvm::append_range(messages, omitted.messages);
        all.push_back(omitted.code);
        all.back().errors = first_messages(messages);
    }
    return all;
}

std::optional<std::size_t> Omissions::position_of(clang::SourceLocation place,
                                                  const clang::SourceManager& sources) const {
    if (place.isInvalid()) {
        return std::nullopt;
    }
    const clang::SourceLocation in_file = sources.getExpansionLoc(place);
    const auto after = llvm::partition_point(tokens_, [&](const SeenToken& token) {
        return !sources.isBeforeInTranslationUnit(in_file, sources.getExpansionLoc(token.location));
    });
    if (after == tokens_.begin()) {
        return std::nullopt;
    }
    // All tokens of one macro's expansion have the same place in the file.
    for (auto token = std::make_reverse_iterator(after);
         token != tokens_.rend() && sources.getExpansionLoc(token->location) == in_file; ++token) {
        if (token->location == place) {
            return tokens_.rend() - token - 1;
        }
    }
    return after - tokens_.begin() - 1;
}

const Omissions::Function* Omissions::function_around(std::size_t position) const {
    // Only a method of a local class lies within another function, so a few steps back are enough.
    constexpr std::size_t most_local_methods = 16;
    const Function* outermost = nullptr;
    const auto after = llvm::partition_point(
        functions_, [&](const Function& function) { return function.name_position <= position; });
    for (const Function& function : llvm::reverse(llvm::ArrayRef(functions_)
                                                      .take_front(after - functions_.begin())
                                                      .take_back(most_local_methods))) {
        if (body_after(tokens_, function.name_position).contains(position)) {
            outermost = &function;
        }
    }
    return outermost;
}

} // namespace stagesim::isa::compiler
