#include "isa/program/compute_capability.hpp"
#include "tools/runtime/compiler/nvcc.hpp"

#include <stagesim/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

namespace stagesim::tools::program_compiler {
namespace {

using Goal = NvccCommand::Goal;

std::vector<std::string> items_of(const std::string& list) {
    static const std::regex item(R"([^,\s"]+)");
    return {std::sregex_token_iterator(list.begin(), list.end(), item), {}};
}

struct Parse {
    NvccCommand command;
    unsigned newest_architecture = 0;

    void add_architectures(const std::string& text) {
        static const std::regex architecture(R"((?:sm|compute)_(\d{2,3}))");
        for (std::sregex_iterator match(text.begin(), text.end(), architecture), end; match != end; ++match) {
            newest_architecture = std::max<unsigned>(newest_architecture, std::stoul((*match)[1]));
        }
    }

    /// The runtime stands for the toolkit's libraries.
    void add_library(const std::string& name) {
        static const std::regex of_toolkit("(cuda|cudart|cudadevrt|culibos|cublas|cublasLt|curand|cufft|"
                                           "cusparse|cusolver|nvToolsExt|nvrtc|nvidia-ml)(_static)?");
        if (!std::regex_match(name, of_toolkit)) {
            command.options.link_flags.push_back("-l" + name);
        }
    }

    /// Most of a host compiler's flags concern warnings and speed. These change what the code means.
    void add_host_flag(const std::string& flag) {
        if (flag.starts_with("-D")) {
            command.options.defines.push_back(flag.substr(2));
        } else if (flag.starts_with("-I")) {
            command.options.include_directories.emplace_back(flag.substr(2));
        } else if (flag == "-fopenmp" || flag == "-shared" || flag == "-rdynamic" ||
                   flag.starts_with("-Wl,")) {
            command.options.link_flags.push_back(flag);
        } else if (flag.starts_with("-mavx") || flag.starts_with("-msse") || flag.starts_with("-march=") ||
                   std::set<std::string_view>{"-mfma", "-mf16c", "-fwrapv", "-funsigned-char", "-fcommon"}
                       .contains(flag)) {
            command.options.host_flags.push_back(flag);
        }
    }
};

struct NvccFlag {
    /// Its spellings, as a regular expression.
    const char* names;
    bool takes_value;
    void (*apply)(Parse&, const std::string& value);
};

void ignore(Parse& /*parse*/, const std::string& /*value*/) {}

template <Goal goal>
void aim_for(Parse& parse, const std::string& /*value*/) {
    parse.command.goal = goal;
}

using Value = const std::string&;

// clang-format off
const std::array nvcc_flags{
    NvccFlag{"-c|--compile|-dc|--device-c|-dw|--device-w", false, aim_for<Goal::objects>},
    NvccFlag{"-lib|--lib", false, aim_for<Goal::archive>},
    NvccFlag{"-dlink|--device-link", false, aim_for<Goal::device_link>},
    NvccFlag{"-M|-MM|--generate-dependencies", false, aim_for<Goal::dependencies>},
    NvccFlag{"-V|--version", false, aim_for<Goal::version>},
    NvccFlag{"-MD|-MMD", false, [](Parse& parse, Value) { parse.command.writes_rule = true; }},
    NvccFlag{"-MF", true, [](Parse& parse, Value path) { parse.command.rule_file = path; }},
    NvccFlag{"-MT", true, [](Parse& parse, Value name) { parse.command.rule_target = name; }},
    NvccFlag{"-o|--output-file", true, [](Parse& parse, Value path) { parse.command.output = path; }},
    NvccFlag{"-D|--define-macro", true, [](Parse& parse, Value macro) { parse.command.options.defines.push_back(macro); }},
    NvccFlag{"-U|--undefine-macro", true, [](Parse& parse, Value name) {
        std::erase_if(parse.command.options.defines, [&](Value each) { return each.substr(0, each.find('=')) == name; });
    }},
    NvccFlag{"-I|--include-path|-isystem|--system-include", true, [](Parse& parse, Value folder) {
        // An installed toolkit's headers would take the place of ours.
        if (!std::filesystem::exists(std::filesystem::path(folder) / "cuda_runtime_api.h")) {
            parse.command.options.include_directories.emplace_back(folder);
        }
    }},
    NvccFlag{"-L|--library-path", true, [](Parse& parse, Value folder) { parse.command.options.link_flags.push_back("-L" + folder); }},
    NvccFlag{"-l|--library", true, [](Parse& parse, Value names) {
        std::ranges::for_each(items_of(names), [&](Value name) { parse.add_library(name); });
    }},
    NvccFlag{"-std|--std", true, [](Parse& parse, Value name) { parse.command.options.standard = name; }},
    NvccFlag{"-x|--x", true, [](Parse& parse, Value language) { parse.command.options.is_all_cuda = language == "cu"; }},
    NvccFlag{"-arch|--gpu-architecture|-code|--gpu-code|-gencode|--generate-code", true,
             [](Parse& parse, Value text) { parse.add_architectures(text); }},
    NvccFlag{"-Xcompiler|--compiler-options", true, [](Parse& parse, Value flags) {
        std::ranges::for_each(items_of(flags), [&](Value flag) { parse.add_host_flag(flag); });
    }},
    NvccFlag{"-Xlinker|--linker-options", true, [](Parse& parse, Value flags) {
        std::ranges::for_each(items_of(flags), [&](Value flag) { parse.command.options.link_flags.push_back("-Wl," + flag); });
    }},
    NvccFlag{"-shared|--shared", false, [](Parse& parse, Value) { parse.add_host_flag("-shared"); }},
    NvccFlag{"-default-stream|--default-stream", true, [](Parse& parse, Value kind) {
        if (kind == "per-thread") {
            parse.command.options.defines.emplace_back("CUDA_API_PER_THREAD_DEFAULT_STREAM");
        }
    }},
    NvccFlag{"-E|--preprocess|--?(ptx|cubin|fatbin|cuda|optix-ir|run)", false, [](Parse&, Value) {
        throw Error("stagesim nvcc makes only objects, libraries and programs: run a program with 'stagesim exec'");
    }},
    // These tune the card's code, or the messages.
    NvccFlag{"-O|--optimize|-Xptxas|--ptxas-options|-Xnvlink|-Xcudafe|-Xfatbin|-ccbin|--compiler-bindir|-rdc|"
             "--relocatable-device-code|-t|--threads|-m|--machine|-Werror|--Werror|-dopt|--dopt|"
             "--?(maxrregcount|cudart|cudadevrt|ftz|prec-div|prec-sqrt|fmad|diag-suppress|diag-error|diag-warn|keep-dir|split-compile)",
             true, ignore},
    NvccFlag{"-g|--debug|-G|--device-debug|-lineinfo|--generate-line-info|-w|--disable-warnings|-v|--verbose|-pg|-MP|-m64|--?W.*|-dlto|"
             "--?(use_fast_math|extended-lambda|expt-[a-z-]+|res-usage|resource-usage|keep|restrict|pthread|fPIC|src-in-ptx|"
             "forward-unknown-[a-z-]+|allow-unsupported-compiler|extra-device-vectorization|display-error-number)",
             false, ignore},
};
// clang-format on

/// Applies the flag at the front, and returns how many words it took.
std::size_t apply_flag(Parse& parse, std::span<const std::string> words) {
    const std::string& word = words.front();
    // A value follows as a word, after "=", or directly after a single letter.
    const std::size_t equals = word.find('=');
    const std::array<std::pair<std::string, std::size_t>, 3> splits{
        {{word, std::string::npos}, {word.substr(0, equals), equals + 1}, {word.substr(0, 2), 2}}};
    for (const auto& [name, value_start] : splits) {
        for (const NvccFlag& flag : nvcc_flags) {
            const bool has_value = value_start != std::string::npos;
            if ((has_value && !flag.takes_value) || !std::regex_match(name, std::regex(flag.names))) {
                continue;
            }
            if (has_value || !flag.takes_value) {
                flag.apply(parse, has_value ? word.substr(value_start) : "");
                return 1;
            }
            if (words.size() < 2) {
                throw Error(word + " needs a value");
            }
            flag.apply(parse, words[1]);
            return 2;
        }
    }
    throw Error(fmt::format("stagesim nvcc does not know the flag {}: leave it out", word));
}

} // namespace

NvccCommand parse_nvcc(std::span<const std::string> words) {
    Parse parse;
    while (!words.empty()) {
        const bool is_flag = words.front().starts_with('-');
        if (!is_flag) {
            parse.command.inputs.emplace_back(words.front());
        }
        words = words.subspan(is_flag ? apply_flag(parse, words) : 1);
    }
    if (parse.newest_architecture != 0) {
        parse.command.options.compute_capability =
            std::min(parse.newest_architecture, isa::capability::hopper);
    }
    return std::move(parse.command);
}

} // namespace stagesim::tools::program_compiler
