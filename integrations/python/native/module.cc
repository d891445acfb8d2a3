// The extension module. It keeps to Python's stable ABI, so that one wheel serves 3.10 and all later
// versions; nanobind could do that only from 3.12 on.
#define Py_LIMITED_API 0x030A0000  // NOLINT(readability-identifier-naming,modernize-macro-to-enum)
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <dlpack/dlpack.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>

#include "core/interruption.h"
#include "core/version.h"
#include "integrations/python/native/call.h"
#include "integrations/python/native/no_unwinding.h"

namespace meshgauge::python {
namespace {

constexpr const char* kCapsuleName = "meshgauge.held";

struct Capsule {
  std::unique_ptr<Held> held;
  pid_t process = getpid();
};

// Python's exception is already set.
struct PythonFailure {};

void require(bool succeeded) {
  if (!succeeded) throw PythonFailure();
}

// Once Python is shutting down, it ends a daemon thread that asks for the GIL, and that can't unwind our
// frames.
void take_gil(PyThreadState* state) {
  call_without_unwinding([](void* own) { PyEval_RestoreThread(static_cast<PyThreadState*>(own)); }, state);
}

class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take_gil(state_); }

  // Runs Python's signal handlers now and then. Once one has raised an exception, it stays true.
  bool is_interrupted() {
    constexpr std::chrono::milliseconds kInterval(50);
    if (is_interrupted_ || Clock::now() < last_check_ + kInterval) return is_interrupted_;
    take_gil(state_);
    is_interrupted_ = PyErr_CheckSignals() != 0;
    state_ = PyEval_SaveThread();
    last_check_ = Clock::now();
    return is_interrupted_;
  }

 private:
  using Clock = std::chrono::steady_clock;

  PyThreadState* state_ = PyEval_SaveThread();
  Clock::time_point last_check_ = Clock::now();
  bool is_interrupted_ = false;
};

void free_capsule(PyObject* object) {
  auto* capsule = static_cast<Capsule*>(PyCapsule_GetPointer(object, kCapsuleName));
  // A forked process has neither the threads nor the CUDA context that it may need to end.
  if (capsule->process != getpid()) return;
  const WithoutGil released;
  delete capsule;
}

Held* held_in(PyObject* object) {
  const auto* capsule = static_cast<Capsule*>(PyCapsule_GetPointer(object, kCapsuleName));
  require(capsule != nullptr);
  return capsule->held.get();
}

Array array_in(PyObject* tuple) {
  unsigned long long address = 0;  // NOLINT(google-runtime-int)
  Py_ssize_t count = 0;
  Py_ssize_t stride = 0;
  int is_wide = 0;
  int gpu = 0;
  require(PyArg_ParseTuple(tuple, "Knnpi", &address, &count, &stride, &is_wide, &gpu) != 0);
  return {
      {bits_as<char*>(address), static_cast<size_t>(stride), is_wide != 0}, static_cast<size_t>(count), gpu};
}

std::string word_in(PyObject* bytes) {
  char* text = nullptr;
  require(PyBytes_AsStringAndSize(bytes, &text, nullptr) == 0);  // It refuses a NUL.
  return text;
}

template <class Item>
std::vector<Item> items_of(PyObject* tuple, Item (*convert)(PyObject*)) {
  std::vector<Item> items(PyTuple_Size(tuple));
  for (size_t index = 0; index < items.size(); ++index)
    items[index] = convert(PyTuple_GetItem(tuple, static_cast<Py_ssize_t>(index)));
  return items;
}

Reply run(std::string_view name, const Call& call) {
#define MG_RUN_IF_NAMED(operation) \
  if (name == #operation) return operation(call);
  MG_EACH_OPERATION(MG_RUN_IF_NAMED)
  throw Error(ErrorCode::kInternal, "there is no such operation");
}

// Returns whether it succeeded, the JSON of its answer or its error, and what it made or None.
PyObject* call(PyObject* /*module*/, PyObject* arguments) {
  const char* name = nullptr;
  PyObject* held = nullptr;
  PyObject* arrays = nullptr;
  PyObject* words = nullptr;
  if (PyArg_ParseTuple(arguments, "sO!O!O!", &name, &PyTuple_Type, &held, &PyTuple_Type, &arrays,
                       &PyTuple_Type, &words) == 0)
    return nullptr;
  try {
    const Call given{items_of(held, held_in), items_of(arrays, array_in), items_of(words, word_in)};
    Reply reply;
    bool succeeded = false;
    try {
      WithoutGil released;
      const InterruptionScope scope([&] { return released.is_interrupted(); });
      reply = run(name, given);
      succeeded = true;
    } catch (const Interrupted&) {
      return nullptr;
    } catch (...) {
      reply.json = json_text(Report::of_failure("", current_error()));
    }
    require(PyErr_Occurred() == nullptr);
    PyObject* made = reply.made
                         ? PyCapsule_New(new Capsule{std::move(reply.made)}, kCapsuleName, free_capsule)
                         : Py_NewRef(Py_None);
    return Py_BuildValue("Ny#N", PyBool_FromLong(succeeded ? 1 : 0), reply.json.data(),
                         std::ssize(reply.json), made);
  } catch (const PythonFailure&) {
    return nullptr;
  } catch (...) {
    return PyErr_NoMemory();
  }
}

// The address, the type's code and bits, and a matrix's two strides in elements. The capsule stays unused, so
// it keeps the array alive, and gives it back when it goes.
PyObject* describe_tensor(PyObject* /*module*/, PyObject* capsule) {
  const auto* managed = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule, "dltensor"));
  if (managed == nullptr) return nullptr;
  const DLTensor& tensor = managed->dl_tensor;
  const bool has_strides = tensor.ndim == 2 && tensor.strides != nullptr;
  const int64_t width = tensor.ndim == 2 ? tensor.shape[1] : 1;
  return Py_BuildValue("kiill", reinterpret_cast<uintptr_t>(tensor.data) + tensor.byte_offset,
                       int{tensor.dtype.code}, tensor.dtype.bits * tensor.dtype.lanes,
                       has_strides ? tensor.strides[0] : width, has_strides ? tensor.strides[1] : int64_t{1});
}

}  // namespace

void print_notice(const std::string& message) { std::fprintf(stderr, "meshgauge: %s\n", message.c_str()); }

}  // namespace meshgauge::python

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): Python looks for this name.
PyMODINIT_FUNC PyInit__native() {
  using namespace meshgauge;
  static std::array<PyMethodDef, 3> functions{
      {{"call", python::call, METH_VARARGS, nullptr},
       {"describe_tensor", python::describe_tensor, METH_O, nullptr}}};
  static PyModuleDef definition{PyModuleDef_HEAD_INIT, "meshgauge._native", nullptr, -1, functions.data()};
  PyObject* module = PyModule_Create(&definition);
  if (module != nullptr && PyModule_AddStringConstant(module, "version", kVersion) != 0) Py_CLEAR(module);
  return module;
}
