#include "cli/cad/document.h"

#include <IGESCAFControl_Reader.hxx>
#include <IGESControl_Controller.hxx>
#include <IGESData_IGESEntity.hxx>
#include <IGESData_IGESModel.hxx>
#include <Interface_Check.hxx>
#include <Message.hxx>
#include <Message_Messenger.hxx>
#include <STEPCAFControl_Controller.hxx>
#include <STEPCAFControl_Reader.hxx>
#include <STEPConstruct_ExternRefs.hxx>
#include <StepData_StepModel.hxx>
#include <StepShape_Face.hxx>
#include <StepShape_SolidModel.hxx>
#include <TransferBRep.hxx>
#include <Transfer_TransientProcess.hxx>
#include <XCAFDoc_DocumentTool.hxx>
#include <XCAFDoc_ShapeTool.hxx>
#include <XSControl_TransferReader.hxx>
#include <XSControl_WorkSession.hxx>
#include <sys/mman.h>

#include <fstream>
#include <map>
#include <set>
#include <sstream>

namespace meshgauge::cad {
namespace {

occ::handle<TDocStd_Document> blank_document() {
  occ::handle<TDocStd_Document> document = new TDocStd_Document("BinXCAF");
  XCAFDoc_DocumentTool::Set(document->Main(), false);
  XCAFDoc_DocumentTool::SetLengthUnit(document, 1e-3);
  return document;
}

// OpenCASCADE skips what it can't parse, and whole parts could vanish so.
void refuse_damage(const Interface_InterfaceModel& model) {
  const occ::handle<Interface_Check>& check = model.GlobalCheck(true);
  if (!check->HasFailed()) return;
  throw Refusal("corrupt", std::string("the file is damaged: ") + check->CFail(1));
}

// OpenCASCADE would open any path that such a reference names.
void refuse_external_parts(const occ::handle<XSControl_WorkSession>& session) {
  STEPConstruct_ExternRefs references(session);
  references.LoadExternRefs();
  for (int number = 1; number <= references.NbExternRefs(); ++number) {
    const occ::handle<TCollection_HAsciiString> format = references.Format(number);
    const char* name = references.FileName(number);
    TCollection_AsciiString kind = format.IsNull() ? "STEP" : format->String();
    kind.UpperCase();
    if (name == nullptr || *name == '\0' || kind.Search("STEP") < 0) continue;
    throw Refusal("unsupported", std::string("the assembly keeps its parts in other files, such as '") +
                                     name + "'; export it as one file");
  }
}

// Millimetres, unless all parts have one other unit.
double unit_of_step(STEPControl_Reader& reader) {
  static const std::map<std::string, double> units{
      {"micrometre", 1e-3}, {"centimetre", 10}, {"metre", 1000}, {"inch", 25.4}, {"foot", 304.8}};
  NCollection_Sequence<TCollection_AsciiString> lengths;
  NCollection_Sequence<TCollection_AsciiString> others;
  reader.FileUnits(lengths, others, others);
  std::set<double> found;
  for (TCollection_AsciiString name : lengths) {
    name.LowerCase();
    const auto unit = units.find(name.ToCString());
    found.insert(unit == units.end() ? 1 : unit->second);
  }
  return found.size() == 1 ? *found.begin() : 1;
}

// The faces and solids whose transfer failed.
template <class IsSurface>
std::vector<std::string> find_lost_faces(const XSControl_WorkSession& session, const IsSurface& is_surface) {
  const occ::handle<Transfer_TransientProcess>& process = session.TransferReader()->TransientProcess();
  std::vector<std::string> lost;
  for (int number = 1; number <= process->NbMapped(); ++number) {
    const occ::handle<Standard_Transient>& entity = process->Mapped(number);
    const occ::handle<Transfer_Binder> binder = process->MapItem(number);
    if (!binder.IsNull() && is_surface(entity) && TransferBRep::ShapeResult(binder).IsNull()) {
      lost.push_back(std::string("entity ") + session.Model()->StringLabel(entity)->ToCString() +
                     ", which it can't read");
    }
  }
  return lost;
}

bool is_step_surface(const occ::handle<Standard_Transient>& entity) {
  return entity->IsKind(STANDARD_TYPE(StepShape_Face)) || entity->IsKind(STANDARD_TYPE(StepShape_SolidModel));
}

bool is_iges_surface(const occ::handle<Standard_Transient>& entity) {
  // Bounded and trimmed surfaces, solids and their faces.
  static const std::set<int> types{143, 144, 186, 510};
  const auto typed = occ::down_cast<IGESData_IGESEntity>(entity);
  return !typed.IsNull() && types.contains(typed->TypeNumber());
}

// Its last line has a T in column 73, and begins with the count of lines in the start section.
bool has_iges_ending(std::string_view bytes) {
  constexpr size_t kTail = 400;
  std::istringstream tail(std::string(bytes.substr(bytes.size() - std::min(bytes.size(), kTail))));
  for (std::string line; std::getline(tail, line);) {
    if (line.size() >= 80 && line[0] == 'S' && line[72] == 'T') return true;
  }
  return false;
}

}  // namespace

void prepare_readers() {
  Message::DefaultMessenger()->ChangePrinters().Clear();
  XCAFDoc_ShapeTool::SetAutoNaming(false);
  STEPCAFControl_Controller::Init();
  IGESControl_Controller::Init();
}

Document read_step(const std::string& bytes) {
  if (bytes.find("ISO-10303-21") == std::string::npos)
    throw Refusal("corrupt", "it doesn't start as a STEP file does");
  if (bytes.rfind("END-ISO-10303-21") == std::string::npos)
    throw Refusal("truncated", "the STEP file is truncated");
  STEPCAFControl_Reader reader;
  reader.SetPropsMode(false);
  reader.SetMetaMode(false);
  reader.SetGDTMode(false);
  reader.SetMatMode(false);
  reader.SetViewMode(false);
  if (std::istringstream text(bytes); reader.ReadStream("", text) != IFSelect_RetDone)
    throw Refusal("corrupt", "the file is damaged: it can't be parsed as STEP");
  const occ::handle<XSControl_WorkSession> session = reader.Reader().WS();
  refuse_damage(*session->Model());
  refuse_external_parts(session);
  Document document{blank_document(), unit_of_step(reader.ChangeReader())};
  reader.Transfer(document.shapes);
  document.lost_faces = find_lost_faces(*session, is_step_surface);
  return document;
}

Document read_iges(const std::string& bytes) {
  if (!has_iges_ending(bytes)) throw Refusal("truncated", "the IGES file is truncated, or is none");
  // This reader takes only a path.
  const std::string path = "/proc/self/fd/" + std::to_string(memfd_create("iges", 0));
  if (!(std::ofstream(path) << bytes << std::flush)) throw std::bad_alloc();
  IGESCAFControl_Reader reader;
  if (reader.ReadFile(path.c_str()) != IFSelect_RetDone)
    throw Refusal("corrupt", "the file is damaged: it can't be parsed as IGES");
  Document document{blank_document(), reader.IGESModel()->GlobalSection().UnitValue()};
  reader.Transfer(document.shapes);
  document.lost_faces = find_lost_faces(*reader.WS(), is_iges_surface);
  return document;
}

}  // namespace meshgauge::cad
