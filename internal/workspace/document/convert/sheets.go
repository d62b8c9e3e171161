package convert

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"arenabridge/internal/workspace/document"
)

// maxForFormulas is the unpacked size up to which formulas are looked up, which loads a whole sheet.
const maxForFormulas = 8 << 20

// readSheets sets an .xlsx in Markdown, each cell as the spreadsheet shows it.
func readSheets(file office, request document.Request) (document.Content, error) {
	if _, err := file.main("workbook"); err != nil {
		return document.Content{}, err
	}
	book, err := excelize.OpenReader(bytes.NewReader(request.Data), excelize.Options{
		UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked, // equal, so that nothing is unpacked to disk
		ShortDatePattern: "yyyy-mm-dd", CultureInfo: excelize.CultureNameZhCN, // which has the formats of Chinese dates
	})
	if err != nil {
		return document.Content{}, err
	}
	defer func() { _ = book.Close() }()
	names := book.GetSheetList()
	numbers, err := choose(request, len(names), "sheet")
	if err != nil {
		return document.Content{}, err
	}
	var text strings.Builder
	for _, n := range numbers {
		name, hidden := names[n-1], ""
		if visible, _ := book.GetSheetVisible(name); !visible {
			hidden = " (hidden)"
		}
		rows, err := sheetRows(book, name, document.MaxText-text.Len(), file.unpacked <= maxForFormulas)
		if err != nil {
			return document.Content{}, err
		}
		fmt.Fprintf(&text, "--- sheet %d: %s%s ---\n%s", n, name, hidden, rows)
	}
	return finish(document.Count(document.Sheets, len(names), "sheet"), text.String()), nil
}

// sheetRows returns the rows that hold anything, under their numbers and the columns' letters.
func sheetRows(book *excelize.File, sheet string, room int, formulas bool) (string, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return "", err
	}
	var body strings.Builder
	letters := []string{"row"}
	for n := 1; body.Len() <= room && rows.Next(); n++ {
		cells, err := rows.Columns()
		if err != nil {
			return "", err
		}
		for i, cell := range cells {
			if i+1 == len(letters) {
				letter, _ := excelize.ColumnNumberToName(i + 1) // the column exists
				letters = append(letters, letter)
			}
			if cell == "" && formulas { // a script that writes a formula stores no result
				if formula, _ := book.GetCellFormula(sheet, letters[i+1]+strconv.Itoa(n)); formula != "" {
					cells[i] = "=" + formula
				}
			}
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			body.WriteString(tableRow(slices.Insert(cells, 0, strconv.Itoa(n))))
		}
	}
	if err := errors.Join(rows.Error(), rows.Close()); err != nil || body.Len() == 0 {
		return "", err
	}
	return tableRow(letters) + strings.Repeat("|---", len(letters)) + "|\n" + body.String(), nil
}
