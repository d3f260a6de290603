package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
)

func (p *guardProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		func() datasource.DataSource { return &auditDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &checkDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &moduleDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &moduleLockDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &orderDataSource{settings: &p.settings} },
		func() datasource.DataSource { return &patchDataSource{settings: &p.settings} },
	}
}
