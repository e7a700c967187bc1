package read

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/codepage-bridge/codepage-bridge/codec"
	"github.com/codepage-bridge/codepage-bridge/tools/project"
	"github.com/codepage-bridge/codepage-bridge/tools/report"
	"github.com/codepage-bridge/codepage-bridge/tools/text/media"
)

// Media shows an image, a PDF or a notebook. It takes the pictures off room, and grants no coverage.
func Media(ctx context.Context, pdfs *media.Renderer, file *project.File, args Args, room *Budget) (result report.Result, err error) {
	switch file.Media {
	case media.Image:
		result, err = readImage(ctx, file.Data, args, room)
	case media.PDF:
		result, err = readPDF(ctx, pdfs, file.Data, args, room)
	default:
		result, err = readNotebook(ctx, file, args, room)
	}
	if ctx.Err() != nil {
		return report.Result{}, ctx.Err()
	}
	if err != nil {
		return report.Result{}, fmt.Errorf("Cannot read %s. %w", file.Name, err)
	}
	return result, nil
}

func readImage(ctx context.Context, data []byte, args Args, room *Budget) (report.Result, error) {
	const noteBytes = 200
	if args.Pages != "" {
		return report.Result{}, errors.New("It is an image, so pages does not apply. Leave it out.")
	}
	trial := *room
	trial.Text -= noteBytes
	if !trial.holdsPicture(min(len(data), media.MaxPictureBytes)) {
		return report.Result{}, ErrNoRoom
	}
	picture, err := media.FitImage(ctx, data, min(room.images, media.MaxPictureBytes))
	if err != nil {
		return report.Result{}, err
	}
	room.takePicture(len(picture.Data))
	notes := []string{fmt.Sprintf("%s, %dx%d pixels", picture.MIME, picture.Size.X, picture.Size.Y)}
	if picture.Size != picture.Source {
		notes[0] += fmt.Sprintf(", scaled from %dx%d", picture.Source.X, picture.Source.Y)
	} else if !picture.Intact {
		notes[0] += ", compressed to fit"
	}
	if args.selectsLines() || args.Column > 0 {
		notes = append(notes, "An image is shown whole; offset, limit, tail and column do not apply.")
	}
	return report.Result{Parts: []report.Part{{Image: picture.Data, MIME: picture.MIME}, {Text: report.WithNotes("", notes)}}}, nil
}

func readPDF(ctx context.Context, pdfs *media.Renderer, data []byte, args Args, room *Budget) (report.Result, error) {
	if args.selectsLines() {
		return report.Result{}, errors.New(`It is a PDF, so offset, limit and tail do not apply. Choose with pages, such as "1-5".`)
	}
	selection, err := media.ParseSelection(args.Pages)
	if err != nil {
		return report.Result{}, err
	}
	pdf, err := pdfs.Open(ctx, data, selection)
	if err != nil {
		return report.Result{}, err
	}
	defer pdf.Close()
	pages := sections{description: "PDF", unit: "page", numbers: pdf.Selected, total: pdf.Total}
	pages.load = func(number, following int) section { return pdfPage(pdf, number, following) }
	pages.explain = func(flagged []int) string {
		return fmt.Sprintf("The pictures lack some characters on pages=%q: "+
			"the PDF does not embed their font, and this machine has none for them. "+
			"The text has them. Installing a font such as Noto Sans CJK fixes the pictures.", media.SelectionOf(flagged))
	}
	return pages.show(ctx, args.Column, room)
}

func pdfPage(pdf *media.Document, number, following int) section {
	page, err := pdf.Text(number)
	if err != nil {
		page.Text = "(" + err.Error() + ")"
	} else if strings.TrimSpace(page.Text) == "" {
		page.Text = "(This page has no text layer.)"
	}
	// Each page leaves the following ones an equal share of the room.
	draw := func(available int) (media.Picture, error) {
		return pdf.Picture(number, max(available/(following+1), media.MinPictureBytes))
	}
	return section{
		heading: fmt.Sprintf("Page %d", number),
		blocks:  []block{{text: page.Text}, {draw: draw, leastBytes: media.MinPictureBytes}},
		flagged: page.Undrawn != "",
	}
}

func readNotebook(ctx context.Context, file *project.File, args Args, room *Budget) (report.Result, error) {
	if args.selectsLines() {
		return report.Result{}, errors.New(`It is a notebook, so offset, limit and tail do not apply. ` +
			`Leave them out, or choose cells with pages, such as "1-5".`)
	}
	selection, err := media.ParseSelection(args.Pages)
	if err != nil {
		return report.Result{}, err
	}
	text, err := codec.Open(file.Data, notebookFormat(file))
	if err != nil {
		return report.Result{}, err
	}
	cells, err := media.ParseNotebook(text.View())
	if err != nil {
		return report.Result{}, err
	}
	if len(cells) == 0 {
		return report.Text("", "Notebook; it has no cells"), nil
	}
	numbers, err := selection.Numbers(len(cells), "cell")
	if err != nil {
		return report.Result{}, err
	}
	list := sections{description: "Notebook, " + text.Format().Codec.Name(), unit: "cell", numbers: numbers, total: len(cells)}
	if text.Malformed() != nil {
		list.description += ", with bad bytes shown as markers like ⟦E4⟧"
	}
	alone := len(selection) > 0 && len(numbers) == 1
	list.load = func(number, _ int) section { return notebookCell(ctx, cells[number-1], number, alone) }
	list.explain = func(flagged []int) string {
		return fmt.Sprintf(`Long outputs are cut in %s. `+
			`Read one cell alone, such as pages="%d", to get its outputs whole.`, report.Counted(len(flagged), "cell"), flagged[0])
	}
	return list.show(ctx, args.Column, room)
}

// notebookFormat is UTF-8, which Jupyter writes whatever the project's codepage. Other bytes are left to the rule.
func notebookFormat(file *project.File) codec.Format {
	format := file.Format
	if !format.BOM && codec.UTF8().FirstInvalid(file.Data) < 0 {
		format.Codec = codec.UTF8()
	}
	format.KeepInvalid = true
	return format
}

func notebookCell(ctx context.Context, cell media.Cell, number int, wholeOutputs bool) section {
	s := section{heading: fmt.Sprintf("Cell %d: %s", number, cell.Type), blocks: []block{{text: cell.Source}}}
	if cell.Language != "" {
		s.heading += " (" + cell.Language + ")"
	}
	if cell.ID != "" {
		s.heading += ", id " + cell.ID
	}
	for _, output := range cell.Outputs {
		label, text := output.Label, output.Text
		if len(output.Omitted) > 0 {
			label += "; not shown: " + strings.Join(output.Omitted, ", ")
		}
		if !wholeOutputs {
			text = abridge(text)
			s.flagged = s.flagged || text != output.Text
		}
		s.blocks = append(s.blocks, block{text: "(" + label + ")\n" + text})
		if output.HasImage() {
			s.blocks = append(s.blocks, outputImage(ctx, output))
		}
	}
	return s
}

func outputImage(ctx context.Context, output media.Output) block {
	data, err := output.Image()
	if err != nil {
		return block{text: "(" + err.Error() + ")"}
	}
	draw := func(available int) (media.Picture, error) { return media.FitImage(ctx, data, available) }
	return block{draw: draw, leastBytes: min(len(data), media.MaxPictureBytes)}
}

// abridge keeps both ends of a long output: a log says what it does first, and how it went last.
func abridge(text string) string {
	const endBytes = 2_000
	if len(text) <= 3*endBytes {
		return text
	}
	head, tail := strings.ToValidUTF8(text[:endBytes], ""), strings.ToValidUTF8(text[len(text)-endBytes:], "")
	return fmt.Sprintf("%s\n(… %d bytes cut …)\n%s", head, len(text)-len(head)-len(tail), tail)
}
